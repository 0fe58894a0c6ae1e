// The box for the formula. It numbers its lines, and marks an error at its place.

class Editor {
  // `onChange` is told whether the edit has replaced most of the text, so that it is another formula.
  constructor(textarea, mirror, onChange) {
    Object.assign(this, { textarea, mirror, mark: null, isBeingTypedIn: false });
    let isAnother = false;
    textarea.addEventListener("beforeinput", () => {
      isAnother = textarea.selectionEnd - textarea.selectionStart > textarea.value.length / 2;
    });
    textarea.oninput = ({ inputType }) => {
      this.isBeingTypedIn = !isAnother && !/Paste|Drop/.test(inputType);
      this.reflect();
      onChange(isAnother || !this.text.trim());
    };
    textarea.onscroll = () => (mirror.scrollTop = textarea.scrollTop);
  }

  get text() {
    return this.textarea.value;
  }

  set text(text) {
    this.textarea.value = text;
    this.textarea.scrollTop = 0;
    this.isBeingTypedIn = false;
    this.reflect();
  }

  // Only the lines that have changed are written again, as a file may have thousands.
  reflect() {
    const { mirror } = this;
    const lines = this.text.split("\n");
    this.mark?.parentNode?.replaceChildren();
    this.mark = null;
    const rows = [...mirror.children];
    for (const row of rows.slice(lines.length)) row.remove();
    lines.forEach((line, index) => {
      if (!rows[index]) (rows[index] = mirror.appendChild(element("div"))).dataset.number = index + 1;
      if (rows[index].textContent !== line) rows[index].textContent = line;
    });
    mirror.parentNode.style.setProperty("--digits", String(lines.length).length);
    mirror.scrollTop = this.textarea.scrollTop;
  }

  // Lines and columns count from 1, and a column counts whole characters. Without one, the whole line is marked.
  markError({ error, line = 0, column = 0 }) {
    this.reflect();
    this.textarea.ariaInvalid = String(Boolean(error));
    const row = this.mirror.children[Math.min(line || (column && 1), this.mirror.children.length) - 1];
    if (!row) return;
    const letters = [...row.textContent, " "];
    const [start, end] = column ? [Math.min(column, letters.length) - 1, column] : [0, letters.length];
    this.mark = element("mark", letters.slice(start, end).join(""));
    row.replaceChildren(letters.slice(0, start).join(""), this.mark, letters.slice(end).join(""));
    if (!this.isBeingTypedIn) this.scrollToError(); // or the line that is being typed would be lost from view
  }

  scrollToError() {
    const { mark, textarea, mirror } = this;
    if (!mark) return;
    const below = mark.getBoundingClientRect().top - mirror.getBoundingClientRect().top;
    mirror.scrollTop = textarea.scrollTop = mirror.scrollTop + below - textarea.clientHeight / 2;
  }

  goToError() {
    if (!this.mark) return;
    const row = this.mark.parentNode;
    const before = this.text.split("\n").slice(0, row.dataset.number - 1);
    const caret = [...before, row.firstChild.textContent].join("\n").length;
    this.textarea.focus();
    this.textarea.setSelectionRange(caret, caret);
    this.scrollToError();
  }
}
