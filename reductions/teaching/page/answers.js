// Whether `reduce mark` is sure to read a typed answer. It reads more than this, so a refusal is only a warning.

function isClause(text, names) {
  const literals = text.replace(/^\((.*)\)$/, "$1").split(/\s+(?:or|v)\s+|\s*[|∨+]\s*/i);
  return literals.every((literal) => names.includes(literal.replace(/^(not\s+|[~!¬-]\s*)/i, "").toUpperCase()));
}

function isAssignment(text, names) {
  if (/^[01]+$/.test(text)) return text.length === names.length;
  const typed = text.split(/\s*,\s*/).map((part) => part.match(/^(.+?)\s*=\s*[01]$/)?.[1].toLowerCase());
  return typed.length === names.length && names.every((name) => typed.includes(name.toLowerCase()));
}

const IS_READABLE = {
  "yes-no": (text) => /^(yes|no|y|n|true|false)$/i.test(text),
  number: (text) => /^\d{1,9}$/.test(text),
  assignment: isAssignment,
  formula: isClause,
  reason: isClause,
};

// What a student should know before handing an answer in, or nothing.
function doubtAbout({ label, type, names, prompt }, typed) {
  const text = typed.trim().replace(/\.$/, "");
  if (!text) return `Answer ${label} is empty.`;
  return IS_READABLE[type](text, names) ? "" : `Answer ${label} may not be readable when it is marked. Write it as ${prompt}.`;
}
