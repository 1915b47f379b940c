// What the lab needs to know of a statement or a function's heading, to tell whether an edit changed it.
"use strict";

const { blindSpots } = require("./blind-spots.cjs");
const { isVariable } = require("./scopes.cjs");
const { ancestors, descendants, isFunction, isTarget, keyName, outline } = require("./syntax.cjs");
const { isImmediate } = require("./names.cjs");

/** Whether it is counted as it runs. Blocks, hoisted functions and the parts of other statements are not. */
function isStatement(node) {
  const { parent, type } = node;
  if (!/(Statement|Declaration)$/.test(type) || /^(Block|Empty|Function)/.test(type) || node.directive) return false;
  const isPart = /^(Export|Labeled)/.test(parent.type) || parent.init === node || parent.left === node;
  return !isPart && !isFunction(node.declaration);
}

/** `node` is a statement, a field or a function. */
function summary(source, node, atImport) {
  const isApart = (part) =>
    isStatement(part) ||
    /^(MethodDefinition|PropertyDefinition)$/.test(part.type) ||
    (isFunction(part) && !isImmediate(part));
  const parts = descendants(node, isApart).filter((part) => part === node || !isApart(part));
  const around = ancestors(node);
  const inside = around.slice(0, around.findIndex((it) => isFunction(it) || it.type === "Program") + 1);
  const place = [node, ...inside]
    .slice(0, -1)
    .map((it) => placeIn(it))
    .filter(Boolean);
  const { kind, static: isStatic } = node.parent;
  const manner = isFunction(node) ? [kind, isStatic, node.parent.type.startsWith("Export")] : [];
  const [binds, reads] = [new Set(), new Set()];
  for (const part of parts) {
    const name = isVariable(part)
      ? part.name
      : part.type === "MemberExpression" && keyName(part) && `.${keyName(part)}`;
    if (name) (isTarget(part) || part.binding?.first === part ? binds : reads).add(name);
  }
  if (node.type === "PropertyDefinition") binds.add(`.${keyName(node)}`);
  const values = parts.filter((it) => it.type === "Literal").map((it) => it.value);
  const isTelling = (value) =>
    typeof value === "string" ? /^[ -~]{1,23}$/.test(value) : typeof value === "number" && value > 1 && value < 1e15;
  return {
    key: `${isFunction(node) ? manner.join() : place.join("/")} ${outline(node, isApart)}`,
    // At import, a statement such as `table.push(…)` changes what it reads.
    binds: [...(binds.size || !atImport ? binds : reads)].sort(),
    reads: [...reads].sort(),
    literals: values.filter(isTelling).slice(0, 12),
    blind_spots: blindSpots(source, node, parts),
  };
}

/** Which part of which compound statement it is. */
function placeIn(node) {
  const { parent } = node;
  if (parent.type === "BlockStatement" || parent.type === "Program" || isFunction(parent)) return "";
  const field = Object.keys(parent).find((key) => parent[key] === node);
  return `${parent.type}.${field ?? parent.cases?.indexOf(node) ?? ""}`;
}

module.exports = { isStatement, summary };
