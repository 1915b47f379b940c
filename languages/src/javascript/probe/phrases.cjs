// A condition in a few words, for the name of a test.
"use strict";

const { isCall, keyName } = require("./syntax.cjs");

const RELATIONS = {
  "==": ["is not", "is"],
  "!=": ["is", "is not"],
  "<": ["at least", "below"],
  "<=": ["above", "at most"],
  ">": ["at most", "above"],
  ">=": ["below", "at least"],
  in: ["not in", "in"],
  instanceof: ["is no", "is a"],
};

function phrase(test, holds) {
  if (test.operator === "!") return phrase(test.argument, !holds);
  if (test.type === "LogicalExpression") return holds === (test.operator === "&&") ? phrase(test.right, holds) : "";
  if (test.type === "BinaryExpression") {
    const [left, right, relation] = [
      noun(test.left),
      noun(test.right),
      RELATIONS[test.operator.replace(/(?<=[=!]=)=/, "")],
    ];
    return left && right && relation ? `${left} ${relation[Number(holds)]} ${right}` : "";
  }
  return noun(test) && (holds ? noun(test) : `not ${noun(test)}`);
}

/** What an expression is about. */
function noun(node) {
  if (isCall(node))
    return noun(
      node.callee.object && ["test", "val", "indexOf"].includes(keyName(node.callee))
        ? node.callee.object
        : node.callee.name === "$" && node.arguments[0]
          ? node.arguments[0]
          : node.callee,
    );
  switch (node.type) {
    case "Literal":
      return node.regex
        ? "a match"
        : node.value === ""
          ? "empty"
          : words(String(node.value)).split(" ").slice(0, 3).join(" ") ||
            JSON.stringify(String(node.value).slice(0, 4));
    case "Identifier":
      return words(node.name);
    case "MemberExpression":
      if (keyName(node) === "length") return `${noun(node.object)} length`.trim();
      return node.computed ? noun(node.object) : words(keyName(node));
    case "UnaryExpression":
      return node.operator === "-"
        ? `minus ${noun(node.argument)}`
        : node.operator === "typeof"
          ? noun(node.argument)
          : "";
    default:
      return "";
  }
}

const words = (text) =>
  text
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replace(/[^A-Za-z0-9]+/g, " ")
    .trim()
    .toLowerCase();

module.exports = { phrase, words };
