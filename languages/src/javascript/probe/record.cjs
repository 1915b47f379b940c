// Loaded ahead of a program that is recorded. It logs each call into the named CommonJS files, as a case.
"use strict";

const fs = require("node:fs");
const Module = require("node:module");
const path = require("node:path");

const { toData } = require("./values.cjs");

const MOST_CALLS = 2000;
const MOST_STEPS = 40;
const [root, paths, log] = JSON.parse(process.env.REFACTOR_RECORD ?? "[]");
/** For each object of a recorded class, the calls so far. */
const histories = new WeakMap();
let [depth, count] = [0, 0];

/** Only calls from outside count, and only those with plain arguments. Returns the case's steps. */
function note(earlier, entry, args) {
  const values = depth === 0 && earlier && earlier.length < MOST_STEPS ? args.map((it) => toData(it)) : [undefined];
  if (values.includes(undefined)) return undefined;
  const steps = [
    ...earlier,
    { entry, style: "function", args: values.map((value) => ({ name: "", pass: "position", value })) },
  ];
  if (count++ < MOST_CALLS) fs.appendFileSync(log, `${JSON.stringify({ patches: [], steps })}\n`);
  return steps;
}

function inside(work) {
  depth++;
  try {
    return work();
  } finally {
    depth--;
  }
}

function watched(code, id, isMethod) {
  for (const [name, { value }] of Object.entries(
    Object.getOwnPropertyDescriptors(isMethod ? {} : (code.prototype ?? {})),
  )) {
    if (typeof value === "function" && name !== "constructor")
      code.prototype[name] = watched(value, `${id}.${name}`, true);
  }
  return new Proxy(code, {
    apply(_, receiver, args) {
      const steps = note(isMethod ? histories.get(receiver) : [], id, args);
      if (isMethod && depth === 0 && histories.has(receiver)) histories.set(receiver, steps);
      return inside(() => Reflect.apply(code, receiver, args));
    },
    construct(_, args, heir) {
      const steps = note([], id, args);
      const made = inside(() => Reflect.construct(code, args, heir));
      histories.set(made, steps);
      return made;
    },
  });
}

const compile = Module.prototype["_compile"];
Module.prototype["_compile"] = function (code, file, ...rest) {
  const result = compile.call(this, code, file, ...rest);
  const relative = path.relative(root, file).replaceAll(path.sep, "/");
  if (!paths.includes(relative)) return result;
  const [module, exports] = [relative.replace(/\.\w+$/, ""), Object(this.exports)];
  for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(exports))) {
    if (typeof value === "function") Reflect.set(exports, name, watched(value, `${module}:${name}`, false));
  }
  if (typeof exports === "function") this.exports = watched(exports, `${module}:default`, false);
  return result;
};
