// Helpers for the characterisation tests beside this file. They need Node.js alone, and are yours to keep or change.
"use strict";

const childProcess = require("node:child_process");
const fs = require("node:fs");
const Module = require("node:module");
const path = require("node:path");
const { pathToFileURL } = require("node:url");
const { format, types } = require("node:util");

// Values

const MOST_ITEMS = 50;

/** The value as plain data: without classes, functions or what is private by convention. */
function state(value, around = []) {
  if (standIns.has(value)) return `<${standIns.get(value).path}>`;
  if (typeof value === "function" || typeof value === "symbol") return `<${typeof value}>`;
  if (value === null || typeof value !== "object") return value;
  if (value === globalThis || around.includes(value) || around.length > 12) return "<...>";
  const inner = (part) => state(part, [...around, value]);
  if (Array.isArray(value)) return value.length > 1e4 ? `<${value.length} items>` : Array.from(value, inner);
  if (types.isDate(value)) return `<date ${value.toJSON()}>`;
  if (types.isNativeError(value) || types.isRegExp(value)) return `<${value}>`;
  if (types.isPromise(value)) return "<promise>";
  if (types.isMap(value) || types.isSet(value) || types.isTypedArray(value)) return Array.from(value, inner);
  const isData = Object.getPrototypeOf(Object.getPrototypeOf(value) ?? {}) === null;
  const fields = Object.entries(value).filter(([key, part]) => isData || (key[0] !== "_" && !isMethod(part)));
  return Object.fromEntries(fields.map(([key, part]) => [key, inner(part)]));
}

const isMethod = (value) => typeof value === "function" && !standIns.has(value);

/** Plain data as code. */
function literal(data) {
  if (typeof data === "string") return JSON.stringify(data);
  if (Array.isArray(data)) return `[${data.map(literal).join(", ")}]`;
  if (data === null || typeof data !== "object") {
    return Object.is(data, -0) ? "-0" : `${data}${typeof data === "bigint" ? "n" : ""}`;
  }
  const entries = Object.entries(data).map(([key, part]) => `${keyOf(key)}: ${literal(part)}`);
  return entries.length ? `{ ${entries.join(", ")} }` : "{}";
}

function keyOf(key) {
  return key === "__proto__" ? '["__proto__"]' : /^[A-Za-z_$][\w$]*$/.test(key) ? key : JSON.stringify(key);
}

const show = (value) => standIns.get(value)?.path ?? literal(state(value));

/** The first items of an iterator. */
function items(iterator) {
  const found = [];
  for (const item of iterator) if (found.push(item) === MOST_ITEMS) break;
  return found;
}

// Stand-ins

const standIns = new WeakMap();
const failures = new WeakSet();
const LONGEST_CHAIN = 60;
const CALL_AT_ONCE = ["each", "forEach", "map", "filter"];

/**
 * An object or function that makes up any member, and records calls and assignments in `outside.calls`.
 * `keys` are the path with each call's first text, and with no argument: those under which `outside.answer` finds it.
 */
function standIn(about) {
  const { own = {}, rows = [], keys = [], depth = 0 } = about;
  // Each stand-in leads to another, so a loop that follows them would never end.
  if (depth > LONGEST_CHAIN) throw new TypeError("a stand-in is followed without end");
  const member = (name) => {
    const step = /^\d+$/.test(name) ? `[${name}]` : `.${name}`;
    if (Object.hasOwn(own, name)) {
      const scripted = standIns.get(own[name]);
      return scripted?.script ? standIn({ ...scripted, path: about.path + step, name }) : own[name];
    }
    outside.asked.add(`.${name}`);
    return outside.reply({ path: about.path + step, name, depth: depth + 1, keys: keys.map((key) => key + step) });
  };
  const call = (args, prefix) => {
    const path = `${prefix}${about.path}(${args.map(show).join(", ")})`;
    outside.record(path);
    outside.takeCallbacks(about, args);
    if (about.script) return nextOf(about.script);
    const first = !args.length ? "" : typeof args[0] === "string" ? JSON.stringify(args[0]) : "_";
    return outside.reply({
      path,
      depth: depth + 1,
      keys: keys.map((key, index) => `${key}(${index && first ? "_" : first})`),
    });
  };
  const proxy = new Proxy(about.isObject ? own : function () {}.bind(null), {
    get(_, name) {
      if (name === Symbol.toPrimitive) return () => about.path;
      if (name === Symbol.iterator) return () => rows.values();
      if (typeof name === "symbol" || ["then", "toJSON", "__esModule"].includes(name)) return own[name];
      if (name in Object.prototype || (!about.isObject && ["call", "apply", "bind"].includes(name))) {
        return (about.isObject ? own : Function.prototype)[name];
      }
      return name === "default" && about.isModule ? proxy : member(name);
    },
    set(_, name, value) {
      outside.record(`${about.path}.${String(name)} = ${show(value)}`);
      if (isMethod(value)) outside.listen(`${about.path}.${String(name)}`, value);
      return Reflect.set(own, name, value);
    },
    apply(_, receiver, args) {
      outside.manners?.push(mannerOf(about, receiver, args));
      return call(args, "");
    },
    construct: (_, args) => Object(call(args, "new ")),
  });
  standIns.set(proxy, about);
  return proxy;
}

/** What a real function could tell about a call beside its arguments. Express knows an error handler by its length. */
function mannerOf({ path }, receiver, args) {
  const holder = standIns.get(receiver);
  const isNone = receiver === undefined || receiver === null || holder?.isModule || holder?.path === "window";
  const handlers = args.filter((arg) => isMethod(arg) && arg.length === 4).map(() => ", with an error handler");
  return `${path} on ${isNone ? "nothing" : (holder?.path ?? "an object")}${handlers.join("")}`;
}

function nextOf(script) {
  const answer = script.answers[Math.min(script.turn++, script.answers.length - 1)];
  if (failures.has(answer)) throw answer;
  return answer;
}

/** An object with these members. It makes up any other, and iterating over it gives `rows`. */
const stub = (name, members = {}, rows = []) => standIn({ path: name, own: members, rows, isObject: true });

/** A function that gives these answers in turn. The last one repeats. */
const returns = (...answers) => standIn({ path: "callback", script: { answers, turn: 0 } });

/** An answer that is thrown. */
function failure() {
  const error = new Error("scripted failure");
  failures.add(error);
  return error;
}

/** A promise of the answer. */
function later(answer) {
  const promise = failures.has(answer) ? Promise.reject(answer) : Promise.resolve(answer);
  promise.catch(() => {});
  return promise;
}

// The parts of jQuery that only work on their arguments.
const JQUERY = {
  trim: (text) => String(text ?? "").trim(),
  isArray: Array.isArray,
  isFunction: (value) => typeof value === "function",
  inArray: (item, list) => list?.indexOf(item) ?? -1,
  extend(...all) {
    const isDeep = all[0] === true && all.shift();
    const [target, ...sources] = all.length === 1 ? [this, ...all] : all;
    const into = Object(target ?? {});
    for (const [key, value] of sources.flatMap((source) => Object.entries(source ?? {}))) {
      const blank = Array.isArray(value) ? [] : value?.constructor === Object && !standIns.has(value) && {};
      if (value !== undefined) into[key] = isDeep && blank ? JQUERY.extend(true, into[key] ?? blank, value) : value;
    }
    return into;
  },
  each(all, visit) {
    const keys = Array.isArray(all) ? [...all.keys()] : Object.keys(all ?? {});
    keys.every((key) => visit.call(all[key], key, all[key]) !== false);
    return all;
  },
};

// The world outside the code

const { Date: RealDate, setImmediate: nextTurn } = globalThis;
const MOST_TIMERS = 20;
const STARTS = /^\$\(\)$|\.ready\(\)$|\("(DOMContentLoaded|load|ready)"\)$|^window\.onload$/;

class Outside {
  /** @type {(() => void)[]} */
  #undo = [];

  constructor() {
    this.reset();
  }

  reset() {
    /** The calls on stand-ins, and what was printed. Until `loaded`, those of loading the code. */
    this.calls = [];
    this.output = "";
    this.loading = [];
    this.asked = new Set();
    this.scripts = new Map();
    this.callbacks = new Map();
    this.handlers = new Map();
    this.waiting = [];
    this.now = RealDate.parse("2024-03-15T10:30:00Z");
    this.chance = 0;
    /** Whether output counts among the calls, which keeps the order of the two. */
    this.interleaves = false;
    /** @type {string[] | undefined} If it is a list, it gets the manner of each call. */
    this.manners = undefined;
  }

  /** What `path` gives, each time that it is read or called. In a path, `_` stands for any arguments. */
  answer(path, ...answers) {
    this.scripts.set(path, { answers, turn: 0 });
  }

  /** Has a stand-in's method of that name call the function that it is given, as in "done" or "ajax.success". */
  callBack(name, ...args) {
    this.callbacks.set(name, args);
  }

  clock(moment) {
    this.now = moment.getTime();
  }

  seed(number) {
    this.chance = number;
  }

  /** Until the test ends. */
  replace(object, name, value) {
    const before = Object.getOwnPropertyDescriptor(object, name);
    if (standIns.get(value)?.script) value = standIn({ ...standIns.get(value), path: name, name });
    Object.defineProperty(object, name, { value, configurable: true, writable: true, enumerable: true });
    this.#undo.push(() => (before ? Object.defineProperty(object, name, before) : delete object[name]));
  }

  /** Runs what waits for the page, and sets aside all that loading did. */
  loaded() {
    for (const [key, handlers] of this.handlers) {
      if (!STARTS.test(key)) continue;
      for (const handler of handlers) handler.call(stub("document"), globalThis.$);
      this.handlers.delete(key);
    }
    this.loading = [...this.calls, ...(this.output ? [this.output] : [])];
    [this.calls, this.output] = [[], ""];
  }

  /** Calls the handlers that were given to `key`, and returns what the last one does. */
  fire(key, ...args) {
    const element = standIn({ path: "this", keys: ["this", "this"], isObject: true });
    const handlers = this.handlers.get(key);
    if (!handlers) throw new Error(`Nothing listens to ${key}`);
    return [...handlers].map((handler) => handler.apply(element, args)).at(-1);
  }

  /** Lets promises, timers and callbacks run without waiting for the clock. It gives the value, or what it promises. */
  async settle(value) {
    let outcome = () => "<pending>";
    Promise.resolve(value).then(
      (result) => (outcome = () => result),
      (error) => {
        outcome = () => {
          throw error;
        };
      },
    );
    for (let turn = 0; turn < MOST_TIMERS; turn++) {
      await new Promise((resolve) => nextTurn(resolve));
      const next = this.waiting.sort((one, other) => one.at - other.at).shift();
      if (!next) break;
      this.now = Math.max(this.now, next.at);
      try {
        next.run();
      } catch (error) {
        this.record(`uncaught ${Object(error).name}`);
      }
    }
    return outcome();
  }

  /** A chain of calls counts as one. */
  record(call) {
    if (this.calls.length && call.startsWith(`${this.calls.at(-1)}.`)) this.calls.pop();
    this.calls.push(call);
  }

  reply(about) {
    about.keys.forEach((key) => this.asked.add(key));
    const script = about.keys.map((key) => this.scripts.get(key)).find(Boolean);
    if (!script) return standIn(about);
    const answer = nextOf(script);
    return standIns.has(answer) ? standIn({ ...standIns.get(answer), ...about }) : answer;
  }

  listen(key, handler) {
    this.handlers.set(key, [...(this.handlers.get(key) ?? []), handler]);
  }

  takeCallbacks({ path, name = path }, args) {
    const isOptions = (arg) => arg?.constructor === Object && !standIns.has(arg);
    const given = args.flatMap((arg) => (isOptions(arg) ? Object.entries(arg) : [["", arg]]));
    for (const [option, callback] of given.filter(([, value]) => isMethod(value))) {
      const ending = option && `.${option}`;
      const texts = args.filter((arg) => typeof arg === "string").map(show);
      this.listen(`${path}(${texts.join(", ")})${ending}`, callback);
      const values = this.callbacks.get(name + ending);
      const run = () => callback.apply(standIn({ path: "this", keys: ["this", "this"], isObject: true }), values);
      if (values && CALL_AT_ONCE.includes(name)) run();
      else if (values) this.waiting.push({ at: this.now, run });
    }
  }

  module(name) {
    return standIn({ path: name, keys: [name, name], isModule: true, own: name === "jquery" ? { ...JQUERY } : {} });
  }

  /** Stops the clock, seeds chance, and takes over the console. */
  enter() {
    this.#replaceTime();
    this.replace(Math, "random", () => {
      this.asked.add("random");
      this.chance = (this.chance + 0x9e3779b9) | 0;
      const mixed = Math.imul(this.chance ^ (this.chance >>> 16), 0x21f0aaad);
      return (Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97) >>> 0) / 2 ** 32;
    });
    for (const name of ["log", "info", "debug", "warn", "error"]) {
      this.replace(console, name, (...parts) => {
        const isText = parts.length === 1 && typeof parts[0] === "string";
        const line = isText ? parts[0] : format(...parts.map((part) => (Object(part) === part ? show(part) : part)));
        if (name === "log" && !this.interleaves) this.output += `${line}\n`;
        else this.record(`console.${name}(${JSON.stringify(line)})`);
      });
    }
    this.replace(process, "exit", (code) => {
      throw Object.assign(new Error(`process.exit(${code ?? ""})`), { name: "Exit" });
    });
  }

  /** Puts stand-ins in the place of these globals. */
  enterGlobals(names) {
    names.forEach((name) => this.#replaceGlobal(name));
  }

  #replaceTime() {
    const now = () => this.asked.add("clock") && this.now;
    const stopped = new Proxy(RealDate, {
      construct: (_, args, heir) => Reflect.construct(RealDate, args.length ? args : [now()], heir),
      apply: () => String(new RealDate(now())),
      get: (_, name) => (name === "now" ? now : RealDate[name]),
    });
    this.replace(globalThis, "Date", stopped);
    this.replace(performance, "now", () => now() % 1e6);
    for (const kind of ["Timeout", "Interval", "Immediate"]) {
      this.replace(globalThis, `set${kind}`, (run, ...rest) => {
        const delay = kind === "Immediate" ? 0 : (rest.shift() ?? 0);
        const timer = stub("timer");
        this.record(`set${kind}(${show(delay)})`);
        this.waiting.push({ at: this.now + (Number(delay) || 0), run: () => run(...rest), timer });
        return timer;
      });
      this.replace(globalThis, `clear${kind}`, (timer) => {
        this.record(`clear${kind}(${show(timer)})`);
        this.waiting = this.waiting.filter((it) => !timer || it.timer !== timer);
      });
    }
  }

  #replaceGlobal(name) {
    const parts = name.split(".");
    const [last, object] = [parts.pop(), parts.reduce((owner, part) => owner[part], globalThis)];
    const path = name === "jQuery" ? "$" : name;
    const about = { path, keys: [path, path], name: last, own: path === "$" ? { ...JQUERY } : {} };
    let value = name === "window" ? this.#window() : standIn(about);
    const get = () => (this.asked.add(path) && this.scripts.has(path) ? this.reply(about) : value);
    this.replace(object, last, undefined);
    Object.defineProperty(object, last, {
      get,
      set(other) {
        value = other;
      },
    });
  }

  /** What a script puts on it is a global. */
  #window() {
    const rest = standIn({ path: "window", keys: ["window", "window"], isObject: true });
    const isOwn = (name) => !/^on|^location$/.test(String(name));
    const window = new Proxy(rest, {
      get: (_, name) => (name in globalThis ? globalThis[name] : this.defined.has(name) ? undefined : rest[name]),
      set: (_, name, value) => Reflect.set(isOwn(name) ? globalThis : rest, name, value),
    });
    standIns.set(window, { path: "window" });
    return window;
  }

  /** The members of `window` that the scripts set themselves, and which are missing until then. */
  defined = new Set();

  /** Takes back the replacements after the first `kept`. */
  leave(kept = 0) {
    while (this.#undo.length > kept) this.#undo.pop()?.();
  }

  get replacements() {
    return this.#undo.length;
  }
}

const outside = new Outside();

// Loading

/** Gives a function that wraps a test, so that it has its own copy of the code and stand-ins for these names. */
function isolating({ globals = [], modules = [] } = {}) {
  return (test) => async () => {
    const known = Object.keys(globalThis);
    const isOwn = (file) => !file.includes("node_modules") && file !== __filename && file !== require.main?.filename;
    outside.reset();
    outside.enter();
    outside.enterGlobals(globals);
    if (typeof jest === "undefined") {
      const load = Module["_load"];
      const loader = (name, ...rest) => (modules.includes(name) ? outside.module(name) : load(name, ...rest));
      outside.replace(Module, "_load", (name, ...rest) =>
        loader(name.replace(/^node:(?=fs|child|http|net|os)/, ""), ...rest),
      );
      for (const file of Object.keys(require.cache).filter(isOwn)) delete require.cache[file];
    } else {
      jest.resetModules();
      modules.forEach((name) => jest.doMock(name, () => outside.module(name), { virtual: true }));
    }
    try {
      await test();
    } finally {
      outside.leave();
      for (const name of Object.keys(globalThis)) if (!known.includes(name)) delete globalThis[name];
    }
  };
}

/** Makes a function that runs a browser's script. Its result has the variables at the script's top as members. */
function asScript(code, file) {
  const defined = Array.from(code.matchAll(/\bwindow\.([\w$]+)\s*(?:\|\|)?=(?!=)/g), (it) => it[1]);
  const whole = `${code}\n;(function () { return eval(arguments[0]); })\n//# sourceURL=${pathToFileURL(file)}`;
  return () => {
    defined.forEach((name) => outside.defined.add(name));
    const read = (0, eval)(whole);
    return new Proxy({}, { get: (_, name) => read(name) });
  };
}

function loadScript(relative) {
  const file = path.resolve(__dirname, relative);
  return asScript(/\.tsx?$/.test(file) ? compile(file, "commonjs") : fs.readFileSync(file, "utf8"), file)();
}

/** TypeScript as JavaScript with a source map, by the project's own compiler. Types are not checked. */
function compile(file, module) {
  const own = Module.createRequire(file);
  const ts = own("typescript");
  const folders = file.split(path.sep).map((_, index, all) => all.slice(0, -1 - index).join(path.sep));
  const settings = folders.map((folder) => path.join(folder || ".", "tsconfig.json")).find(fs.existsSync);
  const wanted = { module, inlineSourceMap: true, esModuleInterop: true, importHelpers: false, removeComments: false };
  if (ts.transpileModule) {
    const read = settings ? ts.readConfigFile(settings, ts.sys.readFile).config : {};
    const host = { ...ts.sys, readDirectory: () => [] };
    const { options } = ts.parseJsonConfigFileContent(read ?? {}, host, path.dirname(settings ?? file));
    const target = ts.ScriptTarget.ES2022 ?? ts.ScriptTarget.ESNext;
    const { experimentalDecorators, jsx, useDefineForClassFields = options.target >= target } = options;
    const compilerOptions = { ...wanted, target, experimentalDecorators, jsx, useDefineForClassFields };
    return ts.transpileModule(fs.readFileSync(file, "utf8"), { compilerOptions, fileName: file }).outputText;
  }
  // From version 7 on, the compiler is a program.
  const outDir = fs.mkdtempSync(path.join(require("node:os").tmpdir(), "compiled-"));
  const alone = { noCheck: true, noResolve: true, noLib: true, types: [], isolatedModules: true, noEmitOnError: false };
  const only = { noEmit: false, sourceMap: false, declaration: false, composite: false, verbatimModuleSyntax: false };
  const compilerOptions = { ...wanted, ...alone, ...only, target: "es2022", outDir, rootDir: path.dirname(file) };
  const project = path.join(outDir, "tsconfig.json");
  fs.writeFileSync(project, JSON.stringify({ extends: settings, compilerOptions, files: [file], include: [] }));
  const program = path.resolve(own.resolve("typescript/package.json"), "../bin/tsc");
  const { stdout } = childProcess.spawnSync(process.execPath, [program, "-p", project], { encoding: "utf8" });
  const written = fs.readdirSync(outDir).find((name) => /\.[cm]?jsx?$/.test(name));
  const code = written && fs.readFileSync(path.join(outDir, written), "utf8");
  fs.rmSync(outDir, { recursive: true });
  if (code === undefined) throw new SyntaxError(stdout);
  return code;
}

// Unless the test runner has its own way, `require` now takes TypeScript, whose imports may end in ".js".
if (typeof jest === "undefined" && !require.extensions[".ts"]) {
  const [compiled, resolve] = [new Map(), Module["_resolveFilename"]];
  require.extensions[".ts"] =
    require.extensions[".cts"] =
    require.extensions[".mts"] =
      (module, file) => {
        if (!compiled.has(file)) compiled.set(file, compile(file, "commonjs"));
        module["_compile"](compiled.get(file), file);
      };
  Module["_resolveFilename"] = (name, parent, ...rest) => {
    const typed = /^\..*js$/.test(name) && /ts$/.test(parent?.filename) && name.replace(/js$/, "ts");
    return resolve.call(
      Module,
      typed && fs.existsSync(path.resolve(parent.path, typed)) ? typed : name,
      parent,
      ...rest,
    );
  };
}

/** Exported as `process`, it makes this file a transformer for Jest. */
const transform = (_, file) => ({ code: compile(file, "commonjs") });

module.exports = {
  failure,
  isolating,
  items,
  later,
  loadScript,
  outside,
  returns,
  state,
  stub,
  // The rest are for tools.
  asScript,
  compile,
  failures,
  keyOf,
  literal,
  process: transform,
  standIns,
};
