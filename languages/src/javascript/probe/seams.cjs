// Where code reaches outside: globals and modules that get stand-ins, and the paths by which their answers are scripted.
"use strict";

const { isImmediate } = require("./names.cjs");
const { held, known } = require("./scopes.cjs");
const { dotted, functionOf, isCall, isFunction, isTarget, keyName } = require("./syntax.cjs");

const BROWSER =
  `$ jQuery window document location navigator history localStorage sessionStorage alert confirm prompt fetch
  XMLHttpRequest WebSocket FormData FileReader Image requestAnimationFrame getComputedStyle screen`.split(/\s+/);
const LOADERS = ["require", "module", "exports", "define", "arguments", "__dirname", "__filename"];
const STREAMS = /^process\.(stdout\.write|stderr\.write|stdin|cwd|kill)$/;
const MODULES = new RegExp(
  `^(${`fs fs-extra os child_process http https net dns readline cluster worker_threads jquery axios request node-fetch got
  superagent nodemailer mysql mysql2 pg sqlite3 mongodb mongoose redis knex`
    .split(/\s+/)
    .join("|")})(/|$)`,
);
/** Members that only plain values have, so that what comes before one is an answer. */
const OF_VALUES =
  /^(trim|split|to[A-Z]\w+|replace|indexOf|includes|match|substr(ing)?|charAt|startsWith|endsWith|then|catch|forEach|join)$/;
const GETTERS = /^(val|text|html|attr|value|textContent|innerHTML|getItem)$/;
const PURE = /^(\$|jquery)\.(trim|isArray|isFunction|inArray|extend|each)$/;

const isOutsideModule = (name) => MODULES.test(name);

/** A script may use what any other script defines. A module that asks whether there is a browser is told that there is none. */
function outsideGlobals(source) {
  const namesOf = (test) => new Set(source.free.filter(test).map((it) => it.name));
  const [set, asked] = [namesOf(isTarget), namesOf((it) => it.parent.operator === "typeof")];
  const own = Array.from(
    source.text.matchAll(/\b(?:window|globalThis|global|root|this|exports)\.([\w$]+)\s*=(?!=)/g),
    (it) => it[1],
  );
  const isOutside = (name) => {
    if (source.kind !== "script") return BROWSER.includes(name) && !asked.has(name);
    return (
      BROWSER.includes(name) || !(name in globalThis || set.has(name) || own.includes(name) || LOADERS.includes(name))
    );
  };
  const free = [...namesOf(() => true)].filter(isOutside);
  const onWindow = source.nodes
    .filter((it) => it.object?.name === "window" && BROWSER.includes(keyName(it)))
    .map(keyName);
  const streams = source.nodes
    .filter((it) => it.type === "MemberExpression")
    .map(dotted)
    .filter((it) => STREAMS.test(it));
  return [...free, ...(free.includes("window") ? onWindow : []), ...(free.includes("jQuery") ? ["$"] : []), ...streams];
}

/** The two keys under which a stand-in knows this expression. The first is missing where an argument is no fixed text. */
function keysOf(node, globals, depth = 0) {
  const inner = (part) => (depth < 40 ? keysOf(part, globals, depth + 1) : undefined);
  const both = (name) => [name === "jQuery" ? "$" : name, name === "jQuery" ? "$" : name];
  if (isCall(node)) {
    const [first, text] = [node.arguments[0], known(node.arguments[0])];
    if (node.callee.name === "require")
      return isOutsideModule(String(text).replace(/^node:/, "")) ? both(text.replace(/^node:/, "")) : undefined;
    const [exact, general] = inner(node.callee) ?? [];
    const spelt = !first ? "" : typeof text === "string" ? JSON.stringify(text) : undefined;
    return (
      general && [exact && spelt !== undefined ? `${exact}(${spelt})` : undefined, `${general}(${first ? "_" : ""})`]
    );
  }
  switch (node.type) {
    case "ChainExpression":
      return inner(node.expression);
    case "MemberExpression": {
      const [name, owner] = [keyName(node), globals.has(dotted(node)) ? undefined : inner(node.object)];
      if (!owner) return globals.has(dotted(node)) ? both(dotted(node)) : undefined;
      if (owner[1] === "window" && (globals.has(name) || !/^[a-z]/.test(name) || name in globalThis))
        return globals.has(name) ? both(name) : undefined;
      const endsChain = (OF_VALUES.test(name) || (name === "length" && isGetter(node.object))) && /[.(]/.test(owner[1]);
      if (name === undefined || endsChain || PURE.test(`${owner[1]}.${name}`)) return undefined;
      return owner.map((key) => key && key + (/^\d+$/.test(name) ? `[${name}]` : `.${name}`));
    }
    case "ThisExpression": {
      const call = functionOf(node)?.parent;
      return call && (isCall(call) ? inner(call.callee) : call.left && inner(call.left)) ? both("this") : undefined;
    }
    case "Identifier":
      return node.binding ? keysOfVariable(node, inner, both) : globals.has(node.name) ? both(node.name) : undefined;
    default:
      return undefined;
  }
}

const isGetter = (node) => GETTERS.test(keyName(node.callee ?? node) ?? "");

function keysOfVariable(node, inner, both) {
  const { first, owner } = node.binding;
  const whole = first.parent;
  if (whole.type.startsWith("Import")) {
    const module = whole.parent.source.value.replace(/^node:/, "");
    return isOutsideModule(module) ? both(whole.imported ? `${module}.${whole.imported.name}` : module) : undefined;
  }
  if (whole === owner && isFunction(owner) && isImmediate(owner)) {
    const given = owner.parent.callee === owner && owner.parent.arguments[owner.params.indexOf(first)];
    return given ? inner(given) : node.name === "$" ? both("$") : undefined;
  }
  const taken = whole.type === "Property" && whole.parent.parent.init;
  if (taken?.callee?.name === "require") return inner(taken)?.map((key) => `${key}.${keyName(whole)}`);
  return isAlias(node.binding) ? inner(held(node)) : undefined;
}

/** Whether the variable only names an object whose members are used, and so needs no answer of its own. */
function isAlias({ writes, reads }) {
  const isHandle = (read) =>
    read.parent.callee === read ||
    (read.parent.object === read &&
      !OF_VALUES.test(keyName(read.parent) ?? "trim") &&
      keyName(read.parent) !== "length");
  return writes.length === 1 && held(writes[0]) !== writes[0] && reads.some(isHandle);
}

/** The name of the seam whose answer this expression is, if the code goes on to use it. */
function seamAt(node, globals) {
  const { parent } = node;
  const keys = parent && !isTarget(node) ? keysOf(node, globals) : undefined;
  const goesOn =
    keys &&
    (parent.object === node || parent.callee === node || parent.type === "ChainExpression") &&
    keysOf(parent, globals);
  const variable = parent?.init === node ? parent.id : parent?.right === node && parent.operator === "=" && parent.left;
  const isNamed = variable && (variable.binding ? isAlias(variable.binding) : node.callee?.name === "require");
  const isRoot =
    keys && !/[.(]/.test(keys[1]) && (BROWSER.includes(keys[1]) || keys[1] === "this" || isOutsideModule(keys[1]));
  return keys && !goesOn && !isNamed && !isRoot ? (keys[0] ?? keys[1]) : undefined;
}

module.exports = { isOutsideModule, keysOf, outsideGlobals, seamAt };
