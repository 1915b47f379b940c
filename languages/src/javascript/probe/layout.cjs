// Lays code out over lines. A piece is a text, or items between an opening and a closing text.
"use strict";

const { keyOf, literal } = require("./support.cjs");

const WIDTH = 100;

const list = (open, items, close) => ({ open, items, close });
const call = (callee, items) => list(`${callee}(`, items, ")");
const record = (entries) =>
  entries.length
    ? list(
        "{ ",
        entries.map(([key, piece]) => between(`${keyOf(key)}: `, piece, "")),
        " }",
      )
    : "{}";

function between(before, piece, after) {
  return typeof piece === "string"
    ? before + piece + after
    : list(before + piece.open, piece.items, piece.close + after);
}

const flat = (piece) =>
  typeof piece === "string" ? piece : piece.open + piece.items.map(flat).join(", ") + piece.close;

/** On one line if it fits. A last list or object opens on the first line, where that leaves room. */
function lines(piece, indent) {
  if (typeof piece === "string" || !piece.items.length || indent.length + flat(piece).length <= WIDTH)
    return [indent + flat(piece)];
  const last = piece.items.at(-1);
  const head =
    piece.open +
    piece.items
      .slice(0, -1)
      .map((it) => `${flat(it)}, `)
      .join("");
  if (piece.open.endsWith("(") && /^[[{]/.test(last.open) && indent.length + head.length + last.open.length <= WIDTH) {
    return lines(between(head, last, piece.close), indent);
  }
  const inside = piece.items.flatMap((it) => lines(between("", it, ","), `${indent}  `));
  return [indent + piece.open.trimEnd(), ...inside, indent + piece.close.trimStart()];
}

/** Plain data as a piece. A text of many lines is shown line by line. */
function ofData(data) {
  if (Array.isArray(data)) return list("[", data.map(ofData), "]");
  if (typeof data === "string" && data.length > 60 && /\n./.test(data))
    return list("[", data.split("\n").map(quoted), '].join("\\n")');
  if (data === null || typeof data !== "object") return typeof data === "string" ? quoted(data) : literal(data);
  return record(Object.entries(data).map(([key, part]) => [key, ofData(part)]));
}

/** In the quotes that need fewer escapes. */
function quoted(text) {
  const code = JSON.stringify(text).replace(/[\u2028\u2029]/g, (it) => `\\u${it.charCodeAt(0).toString(16)}`);
  return text.includes('"') && !text.includes("'")
    ? `'${code.slice(1, -1).replace(/\\(.)/g, (all, it) => (it === '"' ? it : all))}'`
    : code;
}

module.exports = { between, call, flat, lines, list, ofData, quoted, record };
