// Which variable each name means. A name that no scope of its file declares has no `binding`.
"use strict";

const { ancestors, descendants, functionOf, isClass, isFunction, isTarget, keyName } = require("./syntax.cjs");

const isVariable = (node) => {
  const { parent } = node;
  if (node.type !== "Identifier" || parent.type === "MetaProperty" || parent.label === node) return false;
  if (/Specifier$/.test(parent.type)) return parent.local === node && (parent.type[0] === "I" || !parent.parent.source);
  const isKey = (parent.key === node && parent.value !== node) || parent.property === node;
  return parent.exported !== node && (!isKey || parent.computed);
};

const opensScope = (node) => isFunction(node) || /^(Program|Block|Static|For|Switch[S]|Catch|ClassE)/.test(node.type);

/** The node whose scope gets the variable that this name declares, if it declares one. */
function home(name) {
  let part = name;
  while (isTarget(part) && /Pattern$|^RestElement$|^Property$/.test(part.parent.type)) {
    part = part.parent.type === "Property" ? part.parent.parent : part.parent;
  }
  const whole = part.parent;
  const block = () =>
    ancestors(whole).find((it) => opensScope(it) && !(it.type === "BlockStatement" && isFunction(it.parent)));
  const hoisted = () => ancestors(whole).find((it) => isFunction(it) || it.type === "Program");
  if (whole.type === "VariableDeclarator")
    return whole.id !== part ? null : whole.parent.kind === "var" ? hoisted() : block();
  if (whole.param === part || (isFunction(whole) && whole.params.includes(part))) return whole;
  if ((isFunction(whole) || isClass(whole)) && whole.id === part) {
    return whole.type.endsWith("Expression") ? whole : isClass(whole) ? block() : hoisted();
  }
  return /^Import\w*Specifier$/.test(whole.type) ? block() : null;
}

/** Returns the names without a binding. */
function resolve(tree) {
  const names = descendants(tree).filter((node) => node.parent && isVariable(node));
  const declared = new Set();
  for (const name of names) {
    const owner = home(name);
    if (!owner) continue;
    owner.scope ??= new Map();
    if (!owner.scope.has(name.name)) owner.scope.set(name.name, { owner, first: name, reads: [], writes: [] });
    declared.add(name);
  }
  for (const name of names) {
    name.binding = ancestors(name)
      .find((it) => it.scope?.has(name.name))
      ?.scope.get(name.name);
    const isEmpty = name.parent.id === name && name.parent.init === null && !name.parent.parent.parent.left;
    if (!isEmpty) name.binding?.[declared.has(name) || isTarget(name) ? "writes" : "reads"].push(name);
  }
  return names.filter((name) => !name.binding);
}

/** What a variable always holds, or else the node itself. */
function held(node, depth = 0) {
  const writes = node.binding?.writes ?? [];
  const store = writes.length === 1 && depth < 8 ? writes[0].parent : null;
  if (store?.id === writes[0] && (isFunction(store) || isClass(store))) return store;
  const value = store?.id === writes[0] ? store?.init : store?.operator === "=" && store.right;
  return value ? held(value, depth + 1) : node;
}

/** The value of a literal or a constant. Undefined if it is none. */
function known(node) {
  const value = node && held(node);
  switch (value?.type) {
    case "Literal":
      return value.regex ? value.value : typeof value.value === "bigint" ? undefined : value.value;
    case "TemplateLiteral":
      return value.expressions.length ? undefined : value.quasis[0].value.cooked;
    case "UnaryExpression":
      return value.operator === "-" && value.argument.type === "Literal" ? -Number(value.argument.value) : undefined;
    case "ArrayExpression": {
      const items = value.elements.map((item) =>
        item?.type === "Identifier" && held(item) === value ? undefined : known(item),
      );
      return items.length && !items.includes(undefined) ? items : undefined;
    }
    case "MemberExpression": {
      const entry = held(value.object).properties?.find(
        (it) => keyName(it) !== undefined && keyName(it) === keyName(value),
      );
      return entry && entry.value.type !== "MemberExpression" ? known(entry.value) : undefined;
    }
    default:
      return undefined;
  }
}

/** Whether it is a parameter of the function that it stands in. */
const isParameter = (node) => Boolean(node.binding && functionOf(node)?.params.includes(node.binding.first));

module.exports = { held, isParameter, isVariable, known, resolve };
