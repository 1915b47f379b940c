// One file of the project: its text as JavaScript, its tree, and how it is loaded.
"use strict";

const { createHash } = require("node:crypto");
const fs = require("node:fs");
const { SourceMap } = require("node:module");
const path = require("node:path");

const { runsAtImport } = require("./names.cjs");
const { resolve } = require("./scopes.cjs");
const { compile } = require("./support.cjs");
const { descendants, functionOf, isCall, isTarget, keyName, parse } = require("./syntax.cjs");

const MUTATORS = "add clear delete fill pop push reverse set shift sort splice unshift".split(" ");

/** The compiler is slow to start, so the probes of one copy share its results. */
function compiled(file, text) {
  const kept = path.join(__dirname, `${createHash("sha1").update(`${file}\0${text}`).digest("hex")}.compiled`);
  if (!fs.existsSync(kept)) {
    const isCommon = /^\s*(export\s*=|import\s+\w+\s*=\s*require)/m.test(text);
    fs.writeFileSync(`${kept}.${process.pid}`, compile(file, isCommon ? "commonjs" : "esnext"));
    fs.renameSync(`${kept}.${process.pid}`, kept);
  }
  return fs.readFileSync(kept, "utf8");
}

const lineStarts = (text) => [
  0,
  ...Array.from(text.matchAll(/\r\n|[\n\r\u2028\u2029]/g), (it) => it.index + it[0].length),
];

class Source {
  constructor(file) {
    this.file = file;
    this.path = path.relative(process.cwd(), file).replaceAll(path.sep, "/");
    this.module = this.path.replace(/\.\w+$/, "");
    this.original = fs.readFileSync(file, "utf8").replace(/^\uFEFF/, "");
    this.isTyped = /\.[cm]?tsx?$/.test(file);
    const [code, map] = this.isTyped
      ? compiled(file, this.original).split(/\/\/# sourceMappingURL=data:.*base64,/)
      : [this.original.replace(/^#!/, "//")];
    this.text = code;
    this.map = map && new SourceMap(JSON.parse(Buffer.from(map, "base64").toString()));
    this.lines = lineStarts(this.text);
    this.originalLines = lineStarts(this.original);
    this.tree = parse(this.text);
    this.nodes = descendants(this.tree);
    this.free = resolve(this.tree);
    // Once `exports` is given another object, it exports nothing.
    const signs = [
      "require",
      "module",
      ...(this.free.some((it) => it.name === "exports" && isTarget(it)) ? [] : ["exports"]),
    ];
    const isCommon = /\.c[jt]s$/.test(file) || this.free.some((it) => signs.includes(it.name));
    this.kind = this.tree.sourceType === "module" || /\.m[jt]s$/.test(file) ? "module" : isCommon ? "common" : "script";
    this.isStateful = this.nodes.some((node) => this.keepsState(node));
    const declared = this.original.matchAll(
      /\b(?:private|protected)\s+(?:(?:static|readonly|async|get|set)\s+)*([\w$]+)/g,
    );
    /** The members that TypeScript keeps to their classes. */
    this.privates = this.isTyped ? Array.from(declared, (it) => it[1]) : [];
  }

  /** Whether this is a function changing something that outlives the call, and that no object holds. */
  keepsState(node) {
    const isChanged = node.parent && (isTarget(node) || (isCall(node.parent) && MUTATORS.includes(keyName(node))));
    if (!isChanged || !/^(Identifier|MemberExpression)$/.test(node.type) || node.parent.id === node) return false;
    let root = node;
    while (root.object) root = root.object;
    if (runsAtImport(node)) return false;
    if (root.type === "ThisExpression") return functionOf(root)?.parent.type === "Property";
    return root.type === "Identifier" && (!root.binding || runsAtImport(root.binding.first));
  }

  /** The line, from 1, and the offset in the file as it is written. */
  origin(offset) {
    const line = this.lines.findLastIndex((start) => start <= offset);
    if (!this.map) return { line: line + 1, offset };
    const { originalLine = 0, originalColumn = 0 } = Object(this.map.findEntry(line, offset - this.lines[line]));
    return { line: originalLine + 1, offset: this.originalLines[originalLine] + originalColumn };
  }

  code(node) {
    return this.text.slice(node.start, node.end);
  }

  /** The start of its first line, for a report. */
  quote(node) {
    const line = this.code(node)
      .split(/\r?\n/)[0]
      .replace(/\s*\{$/, "");
    return line.length > 70 ? `${line.slice(0, 69)}…` : line;
  }
}

module.exports = { Source };
