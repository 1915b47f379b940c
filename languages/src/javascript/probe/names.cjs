// What functions and classes are called. The engine's `titles.rs` follows the same rules.
"use strict";

const { ancestors, dotted, isCall, isClass, isFunction, keyName, lastName } = require("./syntax.cjs");

const HOLDERS = ["prototype", "this", "window", "globalThis", "module", "exports"];
const STARTERS = ["$", "jQuery", "ready", "define"];

function place(node) {
  const { parent } = node;
  const path = (target) =>
    dotted(target) &&
    dotted(target)
      .split(".")
      .filter((part) => !HOLDERS.includes(part));
  switch (parent.type) {
    case "VariableDeclarator":
    case "AssignmentExpression":
      return path(parent.id ?? parent.left) || undefined;
    case "MethodDefinition":
    case "PropertyDefinition":
      return [keyName(parent) ?? "computed"];
    case "Property":
      return [...(place(parent.parent) ?? []), keyName(parent) ?? "computed"];
    default:
      return parent.type === "ExportDefaultDeclaration" ? [] : undefined;
  }
}

const receiver = (node) => (isCall(node.parent) && node.parent.callee !== node ? lastName(node.parent.callee) : "");

/** Whether it only gives the code in it a scope, and runs as its file is loaded. */
function isImmediate(node) {
  const { parent } = node;
  const isCalled =
    (isCall(parent) && isFunction(parent.callee)) || ["call", "apply"].includes(parent.object && keyName(parent));
  return isFunction(node) && (isCalled || STARTERS.includes(receiver(node))) && runsAtImport(node);
}

const runsAtImport = (node) => ancestors(node).filter(isFunction).every(isImmediate);

function title(node) {
  if (node.type.endsWith("Declaration")) return node.id?.name ?? "default";
  const path = place(node);
  if (path) return path.join(".") || (node.id?.name ?? "default");
  return node.id?.name ?? ((runsAtImport(node) && receiver(node)) || "<callback>");
}

/** Of the function or class that a node is, or is in. */
function dottedName(node) {
  const around = [node, ...ancestors(node)].filter((it) => isClass(it) || (isFunction(it) && !isImmediate(it)));
  return around
    .map((it) => (it.title ??= title(it)))
    .reverse()
    .join(".");
}

module.exports = { dottedName, isImmediate, runsAtImport };
