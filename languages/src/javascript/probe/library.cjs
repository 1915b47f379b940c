// What a call into the language's own library says about its receiver, its arguments and its result.
"use strict";

const { DECLARED, HINT, STRONG, WEAK } = require("./graph.cjs");
const { runsAtImport } = require("./names.cjs");
const { samples } = require("./patterns.cjs");
const { held, known } = require("./scopes.cjs");
const { keysOf } = require("./seams.cjs");
const { dotted, isFunction, keyName, lastName } = require("./syntax.cjs");
const { NOT_A_NUMBER } = require("./values.cjs");

const each = (names, value) => names.split(" ").map((name) => [name, value]);
const TEXT_TO_TEXT = "trim trimStart trimEnd toLowerCase toUpperCase replace replaceAll substring substr normalize";
const VISITS = "forEach map filter some every find findIndex findLast flatMap reduce sort";
/** The kinds of value that have each member. */
const MEMBERS = new Map([
  ...each(
    `${TEXT_TO_TEXT} split startsWith endsWith charAt charCodeAt codePointAt match matchAll search padStart padEnd repeat localeCompare`,
    ["text"],
  ),
  ...each(`${VISITS} push pop shift unshift splice join reverse flat fill`, ["list"]),
  ...each("indexOf lastIndexOf includes slice concat at", ["list", "text"]),
  ...each("toFixed toPrecision toExponential", ["float"]),
  ...each(
    "getTime getFullYear getMonth getDate getDay getHours getMinutes toISOString getUTCFullYear getUTCMonth getUTCDate getUTCDay getUTCHours",
    ["date_time"],
  ),
  ...each("toString valueOf hasOwnProperty then catch finally test exec bind", []),
]);
const RESULTS = new Map([
  ...each("indexOf lastIndexOf findIndex charCodeAt getTime now floor ceil round parseInt search", "int"),
  ...each(`${TEXT_TO_TEXT} join toString toFixed charAt String stringify padStart padEnd repeat`, "text"),
  ...each("includes startsWith endsWith test some every isArray hasOwnProperty isNaN", "bool"),
  ...each("split map filter keys", "list"),
]);

function toNumber(graph, value, mayBeText) {
  const result = graph.fresh("int", WEAK);
  if (mayBeText) graph.add(graph.is(value, "text", 3), "decoded", "number", result);
  graph.add(graph.is(value, "int", mayBeText ? WEAK : 4), "like", result);
  return result;
}

/** What the promise gives. It may also fail. */
const awaited = (graph, value) =>
  graph.child(graph.add(value, "hint", { special: ["awaitable", { raise: ":Error" }] }), "decoded", "awaited");

function listOfTexts(graph) {
  const list = graph.fresh("list", DECLARED + 1);
  graph.is(graph.child(list, "element"), "text", DECLARED);
  return list;
}

function isInstance(graph, value, name, id) {
  graph.is(value, "any", WEAK);
  if (id) graph.add(value, "class", id);
  else
    graph.is(
      value,
      { Array: "list", Date: "date_time", Function: "function", Object: "map", Set: "set" }[name] ?? "any",
    );
}

function hasKey(uses, owner, ownerNode, key, keyNode) {
  if (typeof known(keyNode) === "string") return void uses.read(owner, known(keyNode), true);
  uses.graph.literals(key, held(ownerNode).properties?.map(keyName).filter(Boolean) ?? []);
  uses.graph.child(uses.graph.is(owner, "map", WEAK), "item", key);
}

function matched(graph, pattern, text) {
  graph.literals(graph.is(text, "text"), samples(pattern));
  graph.literals(text, samples(pattern), "piece");
}

/** One call: `given` are its arguments, and `args` their nodes. Returns the node of its result. */
function call(uses, node, callee, given, args) {
  const { graph, shared } = uses;
  const [name, whole] = [lastName(callee), dotted(callee)];
  const result = graph.fresh(RESULTS.get(name));
  const isLibrary =
    /^(Math|Object|JSON|Array|Number|String|Promise|console|Date|RegExp|parseInt|parseFloat|isNaN|set(Timeout|Interval))\b|^\$\.(each|trim|inArray|isArray|isFunction)$/.test(
      whole,
    );
  if (whole === "Math.random") shared.seam("random", "value", graph.fresh("int", DECLARED));
  if (whole === "Date.now" || (whole === "Date" && !args.length))
    shared.seam("clock", "clock", graph.fresh("date_time", DECLARED));
  if (/^((en|de)codeURI(Component)?|(un)?escape)$/.test(whole) && args.length)
    graph.literals(
      graph.is(args[0], "text"),
      /^(de|un)/.test(whole) ? ["%20", "%26", "%C3%A9"] : [" ", "&", "é"],
      "piece",
    );
  if (isLibrary && !callee.binding) return asFunction(uses, whole, given, args, result);
  const isOutside = keysOf(callee, shared.globals);
  if (isOutside || (callee.object && !MEMBERS.has(name)) || callee.binding)
    callbacks(uses, name, given, isOutside || !uses.callees(callee).length);
  if (isOutside) return uses.visit(callee) && result;
  if (!callee.object || !name) return graph.add(uses.visit(callee), "call", result) && result;
  const [receiver, kinds] = [uses.visit(callee.object), MEMBERS.get(name)];
  if (callee.optional) graph.is(receiver, "null", HINT);
  if (!kinds && uses.callees(callee).length === 0) graph.add(graph.field(name), "call", result);
  if (callee.object.type === "ThisExpression" || kinds?.length === 0)
    return kinds ? onAny(uses, callee, receiver, given, args, result) : result;
  graph.add(graph.add(graph.child(receiver, "member", name), "name", name), "call", result);
  if (!kinds) graph.objects.add(receiver);
  for (const kind of kinds ?? []) graph.add(receiver, "member_of", name, kind);
  if (kinds?.includes("text")) onText(graph, name, receiver, given, result);
  if (kinds?.includes("list")) onList(uses, name, callee.object, receiver, given, args, result);
  return result;
}

/** A stand-in may call the functions that it is given, directly or among options. */
function callbacks(uses, name, given, mayBeStandIn) {
  const options = (argument) =>
    held(argument).properties?.map((it) => [`${name}.${keyName(it)}`, it.value && held(it.value)]) ?? [
      [name, held(argument)],
    ];
  for (const [label, code] of mayBeStandIn && !["$", "jQuery", "ready"].includes(name) ? given.flatMap(options) : []) {
    // What is handed over as the file loads is a handler, which a case calls by itself.
    if (!isFunction(code) || (runsAtImport(given[0]) && name !== "each")) continue;
    const list = uses.graph.fresh("tuple", DECLARED + 1);
    code.params.forEach((it, index) => uses.graph.add(list, "field", index, false, uses.parameter(it)));
    uses.shared.seam(`callback ${label}`, "value", list);
  }
}

/** Has the values in `nodes` go into the parameters of a function that is given. */
function handTo(uses, argument, nodes) {
  const code = argument && held(argument);
  if (!isFunction(code)) return argument && uses.graph.child(uses.visit(argument), "call");
  code.params.forEach((it, index) => nodes[index] !== undefined && uses.graph.flow(nodes[index], uses.parameter(it)));
  return uses.graph.of(code);
}

function asFunction(uses, whole, given, args, result) {
  const { graph } = uses;
  const [first = graph.fresh(), key] = [args[0], graph.fresh("text")];
  if (/is(NaN|Finite)$/.test(whole)) graph.add(first, "hint", NOT_A_NUMBER);
  if (/^(Number\.)?(parseInt|parseFloat|isNaN|isFinite|isInteger)$|^Number$/.test(whole))
    return graph.flow(toNumber(graph, first, true), result);
  if (whole.startsWith("Math."))
    args.forEach((it) =>
      graph.alike(
        graph.add(graph.is(it, /floor|ceil|round|trunc/.test(whole) ? "float" : "int", 4), "like", result),
        first,
      ),
    );
  else if (whole === "JSON.parse") graph.add(graph.is(first, "text"), "decoded", "json", result);
  else if (/\.is(Array|Function)$/.test(whole)) isInstance(graph, first, whole.split(".is")[1]);
  else if (whole === "String" || whole === "$.trim") graph.add(first, "decoded", "same", result);
  else if (whole === "Date") graph.is(first, "date_time", 4);
  else if (whole === "Object.assign") args.forEach((it) => graph.flow(graph.is(it, "map", WEAK), result));
  else if (/^Array\.(from|prototype\.slice\.call)$|^Object\.freeze$|^Promise\.resolve$/.test(whole))
    graph.flow(first, result);
  else if (/^Object\.(hasOwn|prototype\.hasOwnProperty\.call)$/.test(whole) && args[1])
    hasKey(uses, first, given[0], args[1], given[1]);
  else if (whole === "Object.prototype.toString.call") graph.is(first, "any", STRONG);
  else if (whole === "$.each") handTo(uses, given[1], [graph.fresh("int"), graph.child(first, "element")]);
  else if (/^Object\.(keys|values|entries)$/.test(whole)) {
    const [value, pair] = [graph.child(graph.is(first, "map"), "item", key), graph.fresh()];
    [key, value].forEach((part, index) => graph.add(part, "stored_at", index, pair));
    graph.add({ keys: key, values: value }[whole.slice("Object.".length)] ?? pair, "stored_in", result);
  }
  return result;
}

function onAny(uses, callee, receiver, given, args, result) {
  const [name, pattern] = [keyName(callee), known(callee.object)];
  if (["test", "exec"].includes(name) && args.length) matched(uses.graph, pattern, args[0]);
  if (name === "hasOwnProperty" && args.length) hasKey(uses, receiver, callee.object, args[0], given[0]);
  if (["then", "catch", "finally"].includes(name)) {
    const value = awaited(uses.graph, receiver);
    if (name === "then") handTo(uses, given[0], [value]);
  }
  return result;
}

function onText(graph, name, receiver, given, result) {
  const first = known(given[0]);
  if (first instanceof RegExp) matched(graph, first, receiver);
  if (typeof first === "string" || name.startsWith("trim")) graph.literals(receiver, [first || " "], "piece");
  if (name === "split") graph.add(receiver, "decoded", { split: typeof first === "string" ? first : " " }, result);
  else if (name === "charAt") graph.add(receiver, "element", result);
  else if (TEXT_TO_TEXT.split(" ").includes(name)) graph.add(receiver, "decoded", "same", result);
}

function onList(uses, name, owner, receiver, given, args, result) {
  const { graph } = uses;
  if (["push", "unshift"].includes(name)) args.forEach((it) => graph.add(it, "stored_in", receiver));
  if (["pop", "shift", "find", "findLast", "at"].includes(name)) graph.add(receiver, "element", result);
  if (["slice", "concat", "filter", "sort", "reverse"].includes(name)) graph.flow(receiver, result);
  if (["slice", "splice", "at"].includes(name)) args.forEach((it) => graph.is(it, "int"));
  if (["indexOf", "includes"].includes(name) && args.length) {
    graph.alike(
      args[0],
      graph.literals(graph.child(receiver, "element"), known(given[0]) === undefined ? [] : [known(given[0])], "hint"),
    );
    if (known(owner)) graph.literals(args[0], [...known(owner)]);
  }
  if (!VISITS.split(" ").includes(name)) return;
  const element = graph.child(receiver, "element");
  const made = handTo(
    uses,
    given[0],
    name === "reduce" ? [args[1], element] : name === "sort" ? [element, element] : [element],
  );
  if (name === "map" && made) graph.add(made, "stored_in", result);
}

module.exports = { awaited, call, hasKey, isInstance, listOfTexts, toNumber };
