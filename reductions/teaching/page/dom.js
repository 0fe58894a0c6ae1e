// Small helpers that all pages use.

const byId = (id) => document.getElementById(id);
const every = (selector, root = document) => [...root.querySelectorAll(selector)];

function element(name, text = "", className = "") {
  return Object.assign(document.createElement(name), { textContent: text, className });
}

function setAttributes(node, attributes) {
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, value);
}

function shape(name, className, parent, attributes = {}) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", name);
  node.setAttribute("class", className);
  setAttributes(node, attributes);
  parent.append(node);
  return node;
}

// Unlike scrollIntoView, it leaves the page where it is. Of an item that is too tall, the top is shown.
function scrollWithin(list, item) {
  if (!item) return;
  const [outer, inner] = [list, item].map((node) => node.getBoundingClientRect());
  list.scrollTop += Math.min(Math.max(inner.bottom - outer.bottom, 0), inner.top - outer.top);
}

// A browser may refuse to store. Work then lasts only while the page is open.
function stored(key, value) {
  try {
    return value === undefined ? JSON.parse(localStorage.getItem(key)) : localStorage.setItem(key, JSON.stringify(value));
  } catch {
    return null;
  }
}
