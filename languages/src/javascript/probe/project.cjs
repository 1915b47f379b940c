// The project's files, compiled once and run afresh for each case, so that no state leaks from one to the next.
"use strict";

const fs = require("node:fs");
const { createRequire, isBuiltin } = require("node:module");
const path = require("node:path");
const { pathToFileURL } = require("node:url");
const vm = require("node:vm");

const { Instrumenter } = require("./instrument.cjs");
const { Printer } = require("./printer.cjs");
const { isOutsideModule, outsideGlobals } = require("./seams.cjs");
const { Source } = require("./source.cjs");
const { asScript, outside, standIns } = require("./support.cjs");

const ENDINGS = ["", ".js", ".ts", ".cjs", ".mjs", ".json", ".tsx", ".jsx", "/index.js", "/index.ts"];
const PARAMETERS = {
  common: ["$_later", "exports", "require", "module", "__filename", "__dirname"],
  module: ["$_later", "$_import", "$_export", "$_meta"],
};

class Project {
  constructor(subject, traced) {
    this.sites = [];
    this.mutants = [];
    this.marked = [];
    /** By file: its source, and its code or function. */
    this.units = new Map();
    this.resolved = new Map();
    /** By file, what this case has loaded. */
    this.loaded = new Map();
    this.modules = new Set();
    this.globals = new Set();
    for (const file of traced) this.unit(path.resolve(file), true);
    this.subject = this.unit(path.resolve(subject)).source;
    this.related = this.reach(this.subject);
    this.related.forEach((source) => outsideGlobals(source).forEach((name) => this.globals.add(name)));
    this.privates = new Set(this.related.flatMap((source) => source.privates));
    this.isStateful = this.related.some((source) => source.isStateful);
    this.isAsync = this.related.some((source) => /\b(async|Promise|then|nextTick|queueMicrotask)\b/.test(source.text));
  }

  unit(file, isTraced = false) {
    if (!this.units.has(file)) {
      const source = new Source(file);
      const printer = isTraced
        ? new Instrumenter(source, this.marked, this.sites, this.mutants)
        : new Printer(source, this.marked);
      this.units.set(file, { source, code: printer.file() });
    }
    return this.units.get(file);
  }

  /** The source, and the project's files that it names, also for their types alone. */
  reach(start) {
    const found = [start];
    for (const source of found) {
      for (const [, , name] of source.original.matchAll(/\b(?:from|import|require)\s*\(?\s*(["'])(\.[^"'\n]*)\1/g)) {
        const file = this.resolve(source.file, name);
        try {
          const other = file && /[jt]sx?$/.test(file) && this.unit(file).source;
          if (other && !found.includes(other)) found.push(other);
        } catch {
          // If the code really loads it, the fault shows then.
        }
      }
    }
    return found;
  }

  /** Nothing for a package. */
  resolve(importer, name) {
    const key = `${importer}\0${name}`;
    if (!this.resolved.has(key)) {
      const base = path.resolve(importer, "..", name.split("?")[0]);
      const files = [...ENDINGS.map((ending) => base + ending), base.replace(/js$/, "ts"), mainOf(base)];
      const isFile = (file) => fs.existsSync(file) && fs.statSync(file).isFile() && !file.includes("node_modules");
      this.resolved.set(key, /^[./]/.test(name) ? files.map((it) => path.resolve(it)).find(isFile) : undefined);
    }
    return this.resolved.get(key);
  }

  /** What the file exports. For a script, its variables. */
  load(file) {
    if (this.loaded.has(file)) return this.loaded.get(file).exports;
    const module = { exports: {} };
    this.loaded.set(file, module);
    if (file.endsWith(".json"))
      return (module.exports = JSON.parse(fs.readFileSync(file, "utf8").replace(/^\uFEFF/, "")));
    const unit = this.unit(file);
    const { kind } = unit.source;
    if (kind === "script") return (module.exports = (unit.run ??= asScript(unit.code, file))());
    unit.run ??= vm.compileFunction(unit.code, PARAMETERS[kind], { filename: file });
    unit.real ??= createRequire(file);
    const require = Object.assign((name) => this.require(unit, name), { resolve: unit.real.resolve, main: {} });
    const later = async (name) => namespace(require(name));
    if (kind === "common") {
      unit.run.call(module.exports, later, module.exports, require, module, file, path.dirname(file));
    } else {
      const define = (members) => Object.defineProperties(module.exports, Object.getOwnPropertyDescriptors(members));
      const take = (name, handsOn) => {
        const other = namespace(require(name));
        const names = handsOn ? Object.keys(other).filter((it) => it !== "default" && !(it in module.exports)) : [];
        names.forEach((it) => Object.defineProperty(module.exports, it, { get: () => other[it], enumerable: true }));
        return other;
      };
      Object.defineProperty(module.exports, "__esModule", { value: true });
      unit.run.call(undefined, later, take, define, { url: pathToFileURL(file).href });
    }
    return module.exports;
  }

  require(unit, name) {
    const [file, bare] = [this.resolve(unit.source.file, name), name.replace(/^node:/, "")];
    if (file) return /(\.json|[jt]sx?)$/.test(file) ? this.load(file) : {};
    if (!isOutsideModule(bare))
      return unit.real(isBuiltin(name) || !name.startsWith(".") ? name : path.resolve(unit.source.file, "..", name));
    this.modules.add(bare);
    return outside.module(bare);
  }

  /** The source and node of one of the project's functions or classes. */
  codeOf(value) {
    if (typeof value !== "function" || standIns.has(value)) return undefined;
    return this.marked[Number(/\/\*@(\d+)\*\/[})\s]*$/.exec(Function.prototype.toString.call(value))?.[1])];
  }
}

function mainOf(folder) {
  try {
    return createRequire(path.join(folder, "any.js")).resolve(folder);
  } catch {
    return folder;
  }
}

const namespace = (exports) =>
  standIns.has(exports) || exports?.__esModule ? exports : { ...exports, default: exports };

module.exports = { Project };
