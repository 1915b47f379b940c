// Has failed tests expect what the code does now. `watch` prepares a run of them, and `revise` reads what it logged.
"use strict";

const fs = require("node:fs");
const path = require("node:path");
const { pathToFileURL } = require("node:url");

const { descendants, dotted, keyName, parse } = require("./syntax.cjs");

const [tools, step] = process.argv.slice(2);

/** The two sides of an assertion of equality. */
function sidesOf({ type, callee, arguments: args }) {
  if (type !== "CallExpression") return undefined;
  if (/^assert\.(deepS|s)trictEqual$|^assert\.(deepE|e)qual$/.test(dotted(callee))) return args.slice(0, 2);
  const isExpected = callee.object?.callee?.name === "expect" && /^to(Be|Equal|StrictEqual)$/.test(keyName(callee));
  return isExpected ? [callee.object.arguments[0], args[0]] : undefined;
}

/** Each failed test, with those of its assertions that spell out what they expect. */
function failedTests(tree, failed) {
  const isData = (node) =>
    node &&
    descendants(node).every(
      (it) => it.type !== "Identifier" || it.parent.key === it || /^(undefined|NaN|Infinity|join)$/.test(it.name),
    );
  const tests = descendants(tree).filter(
    (it) => /^(it|test)$/.test(it.callee?.name) && failed.includes(it.arguments[0]?.value),
  );
  return tests.map((test) => ({
    name: test.arguments[0].value,
    checks: descendants(test)
      .map((node) => ({ node, sides: sidesOf(node) }))
      .filter(({ sides }) => isData(sides?.[1])),
  }));
}

/** Each edit is a node and its new text. */
const edited = (text, edits) =>
  edits.reduceRight((all, [node, code]) => all.slice(0, node.start) + code + all.slice(node.end), text);

function watch(file, text, tree, tests, log) {
  const watcher = path.join(__dirname, "watch.cjs");
  const code = ({ start, end }) => text.slice(start, end);
  const logged = ({ node, sides }) => [
    node,
    `$_watch(${JSON.stringify(log)}, ${node.start}, (${sides.map(code).join("), (")}))`,
  ];
  const loading =
    tree.sourceType === "module"
      ? `import $_watch from ${JSON.stringify(pathToFileURL(watcher))};`
      : `function $_watch(...args) { require(${JSON.stringify(watcher)})(...args); }`;
  fs.writeFileSync(log, "");
  fs.writeFileSync(file, `${edited(text, tests.flatMap((it) => it.checks).map(logged))}\n${loading}\n`);
}

function revise(file, text, tests, log) {
  const events = fs
    .readFileSync(log, "utf8")
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
  const [code, edits] = [({ start, end }) => text.slice(start, end), []];
  const change = ({ node, sides: [actual, expected] }) => {
    // An assertion that ran twice saw two things, and can expect only one.
    const seen = events.filter(([number]) => number === node.start);
    if (seen.length !== 1 || seen[0][1] === null) return [];
    const [, ending, indent] = /(\r?\n|^)([ \t]*)[^\n]*$/.exec(text.slice(0, expected.start)) ?? [];
    edits.push([expected, seen[0][1].replaceAll("\n", `${ending || "\n"}${indent}`)]);
    return [[code(actual), code(expected), seen[0][1]].map((it) => it.replace(/\s*\n\s*/g, " "))];
  };
  const all = tests.map(({ name, checks }) => ({ name, failed: [name], changes: checks.flatMap(change) }));
  return { path: file, text: edits.length ? edited(text, edits) : null, tests: all };
}

const { paths, failed } = JSON.parse(fs.readFileSync(path.join(tools, "failed.json"), "utf8"));
const revised = [];
for (const [number, file] of paths.entries()) {
  const [original, log] = ["original", "log"].map((name) => path.join(tools, `${name}-${number}`));
  if (step === "watch") fs.copyFileSync(file, original);
  const text = fs.readFileSync(original, "utf8");
  if (!/\.[cm]?js$/.test(file) || !failed.some((name) => text.includes(name.split(/["'\\]/)[0]))) continue;
  const tree = parse(text);
  const tests = failedTests(tree, failed);
  if (tests.length && step === "watch") watch(file, text, tree, tests, log);
  else if (tests.length) revised.push(revise(file, text, tests, log));
}
console.log(JSON.stringify(revised));
