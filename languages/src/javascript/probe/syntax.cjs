// Trees of JavaScript, from the parser that Node.js has built in.
"use strict";

// @ts-expect-error: only `--expose-internals` makes it a module.
const acorn = require("internal/deps/acorn/acorn/dist/acorn");

const ADDED = new Set(["parent", "binding", "scope", "start", "end", "raw", "title"]);

/** As a module if it is no script. Each node gets its `parent`. */
function parse(text) {
  const options = { ecmaVersion: "latest", allowHashBang: true };
  let tree;
  try {
    tree = acorn.parse(text, { ...options, allowReturnOutsideFunction: true });
  } catch (error) {
    if (!/\b(import|export|await)\b/.test(text)) throw error;
    tree = acorn.parse(text, { ...options, sourceType: "module" });
  }
  for (const node of descendants(tree)) for (const child of children(node)) child.parent = node;
  return tree;
}

/** In source order. Where one word is both a key and a value, it is the value. */
function children(node) {
  if (node.shorthand) return [node.value];
  const parts = Object.keys(node).flatMap((key) => (ADDED.has(key) ? [] : node[key]));
  return parts.filter((part) => typeof part?.type === "string").sort((one, other) => one.start - other.start);
}

/** Itself first. It does not go inside those for which `isClosed` holds. */
function descendants(node, isClosed = (_) => false) {
  const [found, pending] = [[], [node]];
  while (pending.length) {
    const next = pending.pop();
    found.push(next);
    if (next === node || !isClosed(next)) for (const child of children(next).reverse()) pending.push(child);
  }
  return found;
}

function ancestors(node) {
  const found = [];
  while ((node = node.parent)) found.push(node);
  return found;
}

const isFunction = (node) => /Function(Expression|Declaration)$/.test(node?.type);
const isClass = (node) => /^Class(Expression|Declaration)$/.test(node?.type);
const isCall = (node) => node.type === "CallExpression" || node.type === "NewExpression";
const isLoop = (node) => /^(For|While|DoWhile)\w*Statement$/.test(node.type);
const functionOf = (node) => ancestors(node).find(isFunction);

/** The nodes of a function or statement, without the insides of the functions in it. */
const ownNodes = (node) => descendants(node, isFunction);

/** The name of a key or a member, if it is fixed. */
function keyName(node) {
  const key = node.key ?? node.property;
  if (key?.type === "Literal") return String(key.value);
  return node.computed || !key ? undefined : (key.type === "PrivateIdentifier" ? "#" : "") + key.name;
}

/** Such as `this.cart.add`. Empty for anything but a chain of names. */
function dotted(node) {
  if (node.type === "MemberExpression") {
    const owner = dotted(node.object);
    return owner && keyName(node) ? `${owner}.${keyName(node)}` : "";
  }
  return node.type === "ThisExpression" ? "this" : node.type === "Identifier" ? node.name : "";
}

const lastName = (node) => (node.type === "MemberExpression" ? keyName(node) : node.name) ?? "";

/** Whether it is given a value, by itself or in a pattern. */
function isTarget(node) {
  const { parent } = node;
  if (/^(ArrayPattern|RestElement|UpdateExpression)$/.test(parent.type) || parent.operator === "delete") return true;
  if (parent.type === "Property") return parent.value === node && parent.parent.type === "ObjectPattern";
  return /^(Assignment|ForIn|ForOf)/.test(parent.type) ? parent.left === node : parent.id === node;
}

/** What a node does, without its layout, and without the nodes for which `isLeftOut` holds. */
function outline(node, isLeftOut) {
  return JSON.stringify(node, (key, value) => {
    if (ADDED.has(key) || key === "shorthand" || (value?.type && value !== node && isLeftOut(value))) return undefined;
    if (Array.isArray(value)) return value.filter((part) => !part?.type || !isLeftOut(part));
    return typeof value === "bigint" ? `${value}n` : value;
  });
}

module.exports = {
  ancestors,
  children,
  descendants,
  dotted,
  functionOf,
  isCall,
  isClass,
  isFunction,
  isLoop,
  isTarget,
  keyName,
  lastName,
  outline,
  ownNodes,
  parse,
};
