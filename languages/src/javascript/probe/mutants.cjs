// Compiles each mutant of a file in, behind one switch.
"use strict";

const { known } = require("./scopes.cjs");
const { children, descendants, dotted, isCall, isClass, isFunction, isTarget, keyName } = require("./syntax.cjs");
const { SWAPS } = require("./trace.cjs");

const METHODS = [
  "toLowerCase toUpperCase",
  "floor ceil",
  "min max",
  "indexOf lastIndexOf",
  "trimStart trimEnd",
  "some every",
  "startsWith endsWith",
  "padStart padEnd",
];
const METHOD_SWAPS = new Map(
  METHODS.map((pair) => pair.split(" ")).flatMap(([one, other]) => [
    [one, other],
    [other, one],
  ]),
);
/** No mutant has this number, and the switch never does. */
const NONE = -2;

/** The operators and literals of an expression. It survives a move, a rename and the naming of a constant. */
function shape(node, depth = 0) {
  const value = depth || node.type === "Literal" ? known(node) : undefined;
  if (value !== undefined && typeof value !== "object") return JSON.stringify(value);
  if (depth) return "_";
  const parts = children(node).filter((it) => !it.type.endsWith("Statement"));
  return `${node.operator ?? node.type}(${parts
    .slice(0, 8)
    .map((part) => shape(part, 1))
    .join(" ")})`;
}

/** Whether the literal is a value that the code works with, and no key or path. */
function isValue(node) {
  const { parent } = node;
  const isPath = parent.source === node || (isCall(parent) && parent.callee.name === "require");
  return !isPath && !parent.directive && !(parent.key === node && !parent.computed);
}

class Mutants {
  constructor(instrumenter, all) {
    this.instrumenter = instrumenter;
    this.all = all;
  }

  get site() {
    return this.instrumenter.sites[this.instrumenter.statement];
  }

  /** With `around`, it alters a literal or an operator of that expression. */
  add(node, words, around = null) {
    const { source, statement } = this.instrumenter;
    if (this.site.in_main) return NONE;
    const [change, token] = [`\`${source.quote(node)}\` becomes ${words}`, around && `${words} in ${shape(around)}`];
    return (
      this.all.push({
        statement,
        line: source.origin(node.start).line,
        change,
        token,
        at_import: this.site.at_import,
      }) - 1
    );
  }

  swap(node) {
    return SWAPS[node.operator] ? this.add(node, `the same with \`${SWAPS[node.operator]}\``, node) : NONE;
  }

  /** A function or class keeps its place, from which it gets its name. */
  dropped(node, code) {
    const isKept =
      this.site.at_import ||
      isFunction(node) ||
      isClass(node) ||
      node.name === "undefined" ||
      node.type === "SpreadElement";
    return isKept ? code : `($_.drop(${this.add(node, "undefined")}, (${code})))`;
  }

  /** `code` is the node as it is printed with the mutants inside it. */
  around(node, code) {
    const { parent } = node;
    const changed = this.changed(node, code);
    const isHandedOn = parent?.arguments?.includes(node) || parent?.elements?.includes(node) || parent?.value === node;
    const isStored =
      (parent?.type === "VariableDeclarator" && parent.init === node) ||
      (parent?.operator === "=" && parent.right === node);
    const isResult = parent?.type === "ReturnStatement";
    const isPattern = parent && (isTarget(node) || parent.type.endsWith("Definition"));
    return !isPattern && (isStored || isResult || (isHandedOn && node.type !== "Literal"))
      ? this.dropped(node, changed)
      : changed;
  }

  changed(node, code) {
    const either = (number, other) => `($_.mutant === ${number} ? ${other} : ${code})`;
    switch (node.type) {
      case "Literal":
        for (const value of isValue(node) ? this.otherValues(node) : []) {
          code = either(this.add(node, JSON.stringify(value), node.parent), JSON.stringify(value));
        }
        return code;
      case "TemplateLiteral":
        if (node.parent.quasi === node) return code;
        return `(${code} + ($_.mutant === ${this.add(node, "the same with `X` added", node)} ? "X" : ""))`;
      case "UnaryExpression":
        if (node.operator === "!") return `($_.negate(${this.add(node, "its operand", node)}, ${code}))`;
        return node.operator === "-" && node.argument.type !== "Literal"
          ? either(this.add(node, "its operand", node), `-(${code})`)
          : code;
      case "BinaryExpression":
        // At its boundary an order may make no difference, and then nothing else would show that the condition counts.
        return /^([<>]=?|in|instanceof)$/.test(node.operator)
          ? `($_.negate(${this.add(node, "its opposite")}, ${code}))`
          : code;
      case "UpdateExpression":
      case "AssignmentExpression":
        return this.updated(node, code);
      case "MemberExpression": {
        const [name, other] = [keyName(node), METHOD_SWAPS.get(keyName(node))];
        if (!other || node.computed || node.optional || node.parent.callee !== node) return code;
        const number = this.add(node, `the same with \`${other}\``, /Case$/.test(name) ? node : null);
        return `${code.slice(0, code.lastIndexOf("."))}[$_.mutant === ${number} ? "${other}" : "${name}"]`;
      }
      case "ExpressionStatement":
      case "BreakStatement":
      case "ContinueStatement": {
        const isNeeded = this.site.at_import || node.directive || node.expression?.callee?.type === "Super";
        return isNeeded ? code : `if ($_.mutant !== ${this.add(node, "nothing")}) {${code}}`;
      }
      default:
        return code;
    }
  }

  /** The mutant is a second copy of the code, so that must be one line with no function in it. */
  updated(node, code) {
    const target = node.left ?? node.argument;
    const swap = node.argument
      ? { "++": "--", "--": "++" }[node.operator]
      : SWAPS[node.operator.slice(0, -1)]?.concat("=");
    const isPlain = dotted(target) && !code.includes("\n") && !descendants(node).some(isFunction);
    if (!swap || !isPlain || /[=!<>&|?]=/.test(node.operator)) return code;
    return `($_.mutant === ${this.add(node, `the same with \`${swap}\``, node)} ? ${code.replace(node.operator, swap)} : ${code})`;
  }

  otherValues({ value, parent }) {
    if (typeof value === "boolean") return [!value];
    if (typeof value === "string") return [`X${value.slice(0, 20)}X`];
    if (typeof value !== "number" || !Number.isFinite(value)) return [];
    return /^([=!]==?|[<>]=?)$/.test(parent.operator) || this.site.at_import ? [value + 1, value - 1] : [value + 1];
  }
}

module.exports = { Mutants };
