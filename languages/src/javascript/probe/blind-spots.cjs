// What a statement does that no run here would show, or only on inputs too odd to be generated.
"use strict";

const { dottedName } = require("./names.cjs");
const { known } = require("./scopes.cjs");
const { ancestors, descendants, dotted, isCall, isFunction, isLoop, isTarget, lastName } = require("./syntax.cjs");

/** @type {[RegExp, string][]} */
const BY_CALL = [
  [/^[gs]etUTC|^UTC$|^toISOString$/, "universal time"],
  [/^[gs]et(FullYear|Month|Date|Day|Hours|Minutes|TimezoneOffset)$|^to(Date|Time)String$/, "local time"],
  [/Locale|^localeCompare$/, "the machine's language"],
  [/^(hasOwnProperty|hasOwn|getOwnPropertyNames)$/, "a test for inherited members"],
  [/^(stringify|structuredClone)$/, "a copy or text that leaves some values out"],
  [/^(nextTick|queueMicrotask)$/, "a turn of the event loop"],
  [/^to(Lower|Upper)Case$/, "a change of case"],
  [/^(defineProperty|freeze|seal)$/, "a member that cannot be changed or listed"],
];
const CONVERSIONS = /^(Number\.)?(parseInt|parseFloat|isNaN|isFinite)$|^Number$|^Promise\.(all|allSettled|race|any)$/;
/** These leave most values as they are. */
const ADJUSTS = /^((en|de)codeURI(Component)?|(un)?escape|btoa|atob|normalize|floor|ceil|round|trunc)$/;
const BUILT_IN = /^(Object|Array|String|Number|Function|Date|Math|JSON|Promise|RegExp|Error)\./;

/** Arguments that are only handed on have fitted once already. */
function isListOfArguments(node) {
  const call = node.parent?.type === "SpreadElement" ? node.parent.parent : node.parent;
  const isApplied = call?.arguments?.[1] === node && lastName(call.callee) === "apply";
  const isSpread = call !== node.parent && isCall(call);
  const rest = node.binding?.writes.length === 1 && node.binding.first.parent;
  const isHandedOn = node.name === "arguments" || (rest?.type === "RestElement" && isFunction(rest.parent));
  const isShort = node.elements?.every((it) => it?.type !== "SpreadElement");
  return (isApplied || isSpread) && !isHandedOn && !isShort;
}

function spotOf(source, node) {
  if (node.regex) return `the pattern ${source.code(node)}`;
  if (node.directive) return `the directive ${node.directive}`;
  if (node.operator === "==" || node.operator === "!=") {
    const isExact = (side) => side.operator === "typeof" || side.name === "undefined" || side.raw === "null";
    return [node.left, node.right].some(isExact) ? "" : "a loose comparison";
  }
  if (/^(\||&|\^|<<|>>>?|~)=?$/.test(node.operator)) return "an operator that cuts numbers to 32 bits";
  if (node.type === "ForInStatement") return "a loop over inherited members too";
  if (node.type === "VariableDeclaration" && node.kind === "var") {
    const loop = ancestors(node).find((it) => isLoop(it) || isFunction(it));
    return loop && isLoop(loop) && descendants(loop).some(isFunction) ? "a variable that a loop's closures share" : "";
  }
  if (node.operator === "in") return "a test for a member, which may be inherited or undefined";
  if (node.operator === "instanceof" && BUILT_IN.test(`${node.right.name}.`))
    return `a test for ${node.right.name} that fails on values from another frame`;
  if (isCall(node)) {
    const [name, [first, second]] = [lastName(node.callee), node.arguments];
    if (name === "apply" && first?.type === "ThisExpression") return "a call that hands on `this`";
    if (/^(Map|Set)$/.test(name) || (name === "create" && first?.raw === "null"))
      return "a table with no inherited keys";
    if (name === "includes" && known(first) === undefined) return "a search that also finds NaN";
    if (name === "split" && known(first) === "") return "a split that parts the halves of an emoji";
    if (/^replace(All)?$/.test(name) && isFunction(second)) return "a replacement in which `$&` means nothing";
    if (name === "RegExp") return `the pattern ${known(node.arguments[0]) ?? "that is put together"}`;
    if (name === "sort" && !node.arguments.length) return "a sort by text";
    if (ADJUSTS.test(name) && !node.callee.binding) return `a call of \`${name}\``;
    if (CONVERSIONS.test(dotted(node.callee)))
      return `\`${dotted(node.callee)}\` with ${node.arguments.length} arguments`;
    return BY_CALL.find(([pattern]) => pattern.test(name))?.[1];
  }
  if (node.type === "MemberExpression" && isTarget(node) && BUILT_IN.test(dotted(node)))
    return `a change to ${dotted(node)}`;
  return source.keepsState(node) && !dotted(node).startsWith("this.") ? "state that outlives the call" : "";
}

/** `parts` are the nodes of the statement itself. */
function blindSpots(source, statement, parts) {
  const spots = parts.map((node) => spotOf(source, node)).filter(Boolean);
  if (parts.some(isListOfArguments)) spots.push("a call with an array for its arguments, which a huge one overflows");
  // A second of a kind may go while the first stays.
  const counted = spots.map((spot, index) =>
    /^a (loose comparison|call of)/.test(spot) && spots.indexOf(spot) < index
      ? `${spot} ${spots.slice(0, index + 1).filter((it) => it === spot).length} times in a statement`
      : spot,
  );
  const isThis = (node) => node.type === "ThisExpression" || node.name === "arguments";
  const borrows = statement.type === "ArrowFunctionExpression" && descendants(statement).some(isThis);
  if (borrows) counted.push("a function that takes `this` from around it");
  const isPlain = /^Function/.test(statement.type) && statement.parent.type !== "MethodDefinition";
  if (isPlain && /(^|\.)[A-Z][^.]*$/.test(dottedName(statement)))
    counted.push("a constructor that can be called with and without `new`");
  return [...new Set(counted)].sort();
}

module.exports = { blindSpots };
