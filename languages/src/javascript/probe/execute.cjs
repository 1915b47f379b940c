// Runs one case from a clean state, and tells how it ended.
"use strict";

const { fileURLToPath } = require("node:url");
const { types } = require("node:util");

const { Entries } = require("./entries.cjs");
const { dottedName } = require("./names.cjs");
const { Observer, Strict, Tested } = require("./observe.cjs");
const { failures, items, outside, returns } = require("./support.cjs");
const { isFunction } = require("./syntax.cjs");
const { OUT_OF_FUEL, trace } = require("./trace.cjs");
const { Builder } = require("./values.cjs");

const IMPORT_FUEL = 3_000_000;
const TICKS_AN_IMPORT = 150;
/** What loading does beyond this many characters is too much for a test to be about. */
const LONGEST_LOADING = 2000;
/** By name, the built-in objects that any plain value leads to, and which code may add members to. */
const BUILT_INS = [
  ...[Object, Function, Array, String, Number, Boolean].flatMap((kind) => [
    [kind.name, kind],
    [`${kind.name}.prototype`, kind.prototype],
  ]),
  ...["toString", "valueOf", "hasOwnProperty"].map((name) => [name, Object.prototype[name]]),
];

class Executor {
  constructor(project) {
    this.project = project;
    this.importFuel = IMPORT_FUEL;
    /** Each mutant, with its answers, that made loading endless. */
    this.endless = new Set();
    trace.counts = new Uint32Array(project.sites.length);
    outside.enter();
    this.replacements = outside.replacements;
    this.globals = new Set([...Object.keys(globalThis), ...project.globals]);
    process.on("unhandledRejection", (error) => outside.record(`unhandled rejection with ${Object(error).name}`));
    process.on("uncaughtException", (error) => outside.record(`uncaught ${Object(error).name}`));
  }

  /** Takes back all that the last case did to the process, and returns the names that it had added. */
  clean() {
    outside.leave(this.replacements);
    const leaked = Object.keys(globalThis).filter((name) => !this.globals.has(name));
    for (const name of leaked) delete globalThis[name];
    for (const [title, owner] of BUILT_INS) {
      for (const name of Object.keys(owner)) if (leaked.push(`${title}.${name}`)) delete owner[name];
    }
    return leaked;
  }

  prepare(patches, builder, mutant, interleaves) {
    this.clean();
    outside.reset();
    outside.interleaves = interleaves;
    outside.manners = interleaves ? [] : undefined;
    outside.enterGlobals([...this.project.globals]);
    this.project.loaded.clear();
    trace.forget();
    Object.assign(trace, { mutant: mutant ?? -1, fuel: this.importFuel, thrown: new Set() });
    for (const { seam, answers } of patches.filter((it) => it.kind !== "function")) {
      const values = answers.map((answer) => builder.build(answer));
      const [kind, name] = seam.split(/ (.*)/);
      if (seam === "clock") outside.clock(values[0]);
      else if (seam === "random") outside.seed(values[0]);
      else if (seam === "argv") outside.replace(process, "argv", ["node", "program", ...values[0]]);
      else if (kind === "env") outside.replace(process, "env", { ...process.env, [name]: values[0] });
      else if (kind === "callback") outside.callBack(name, ...values[0]);
      else outside.answer(seam, ...values);
    }
    this.load(typeof mutant === "number" ? `${mutant} ${JSON.stringify(patches)}` : "");
    outside.loaded();
  }

  /** Running out of fuel is dear, so a mutant does it once. The reply is the same each time. */
  load(mutated) {
    if (this.endless.has(mutated)) trace.fuel = 0;
    try {
      this.project.load(this.project.subject.file);
    } catch (error) {
      if (mutated && error === OUT_OF_FUEL) {
        this.endless.add(mutated);
        trace.forget();
        trace.fuel = -1;
      }
      throw error;
    }
  }

  /** Why the subject cannot be loaded, if it cannot. */
  open(patches) {
    const { subject } = this.project;
    try {
      this.importFuel = IMPORT_FUEL;
      this.prepare(patches, new Builder(null), null, false);
      this.importHits = trace.hits();
      this.importTicks = IMPORT_FUEL - trace.fuel;
      this.importFuel = Math.min(IMPORT_FUEL, 5 * this.importTicks + 20_000);
      this.hasEffects = outside.loading.length > 0;
      this.readsWorld = this.hasEffects || outside.asked.size > 0;
      this.entries = new Entries(
        this.project,
        Object.keys(globalThis).filter((name) => !this.globals.has(name)),
      );
    } catch (error) {
      const { path, line } = this.origin(error) ?? subject;
      const why = error === OUT_OF_FUEL ? "does not end" : `throws ${String(error).split("\n")[0]}`;
      return `loading it ${why}, at ${path}${line ? `:${line}` : ""}`;
    }
    if (this.hasEffects || ![...this.entries.all.values()].some((it) => it.source === subject)) {
      const id = `${subject.module}:loading it`;
      this.entries.all.set(id, { id, source: subject, style: "function", isLoading: true, isPublic: true });
    }
    return null;
  }

  async run({ patches, steps }, fuel, view, mutant) {
    const builder = new Builder(this.entries);
    const observer = new (view === "strict" ? Strict : view ? Tested : Observer)(this);
    let end;
    try {
      this.prepare(patches, builder, mutant, view === "strict");
      this.keepHitsOfLoading(steps.some((call) => this.entries?.all.get(call.entry)?.isLoading));
      trace.fuel = fuel;
      for (const { seam, answers } of patches.filter((it) => it.kind === "function")) {
        const entry = this.entries?.all.get(seam);
        outside.replace(
          this.entries?.follow(entry)[0],
          entry.path.at(-1),
          returns(...answers.map((it) => builder.build(it))),
        );
      }
      end = await this.perform(steps, builder, observer);
    } catch (error) {
      const isTooLarge = error instanceof RangeError && /too large|Invalid (string|array)/.test(error.message);
      end = isTooLarge
        ? { unusable: "it takes too much memory" }
        : { misuse: `it cannot be set up: ${String(error).split("\n")[0]}` };
    }
    // A file that works hard as it loads makes each case dear. To a verdict, imports would mean that state is kept.
    const imports = view === "strict" ? 0 : Math.floor(this.importTicks / TICKS_AN_IMPORT);
    const ticks = Math.max(0, fuel - trace.fuel);
    const ran = {
      end: trace.fuel < 0 ? "endless" : end,
      steps: observer.steps,
      ticks,
      imports,
      hits: trace.hits(),
    };
    return { ran, observer };
  }

  /** Only the case that is about loading counts what that ran. */
  keepHitsOfLoading(isAboutIt) {
    const isShort = isAboutIt && outside.loading.join("").length < LONGEST_LOADING;
    trace.forget((site) => isShort || (isAboutIt && this.project.sites[site].at_import));
  }

  async perform(steps, builder, observer) {
    let receiver;
    /** @type {string | object} */
    let end = "finished";
    observer.begin();
    for (const call of steps) {
      const values = builder.arguments(call);
      observer.before(call, values);
      const through = [];
      try {
        let result = builder.perform(call, receiver, values);
        if (types.isGeneratorObject(result) && Symbol.iterator in result && observer.resumed(through, "items"))
          result = items(result);
        if (types.isPromise(result) || outside.waiting.length || this.project.isAsync) {
          observer.resumed(through, types.isPromise(result) ? "promise" : "");
          const before = outside.calls.length + outside.output.length + outside.waiting.length;
          const hadTimers = outside.waiting.length > 0;
          const settled = outside.settle(types.isPromise(result) ? result : undefined);
          await settled.catch(() => {});
          if (hadTimers || before !== outside.calls.length + outside.output.length) through.push("settle");
          if (types.isPromise(result)) result = await settled;
        }
        if (call.style === "constructor") receiver = builder.remember(result);
        observer.returned(result, through);
      } catch (error) {
        const ending = this.ending(error, steps.slice(0, observer.steps));
        observer.raised(error, !ending, through);
        end = ending ?? end;
        if (ending || call.style === "constructor") break;
      }
    }
    if (trace.fuel >= 0) observer.end();
    return end;
  }

  /** Nothing for an error that the project threw on purpose. */
  ending(error, steps) {
    if (failures.has(error)) return "passed_on";
    if (error === OUT_OF_FUEL || /call stack size/.test(error?.message)) return "endless";
    if (trace.thrown.has(error) || error?.name === "Exit" || !types.isNativeError(error)) return undefined;
    const origin = this.origin(error);
    // An error that the code makes, and hands to a promise, is its own too.
    if (origin?.isMadeThere) return undefined;
    if (/^Invalid (string|array) length/.test(error.message)) return { unusable: "it takes too much memory" };
    const metNothing =
      /of (undefined|null)/.test(error.message) &&
      !/null|"args":\[\]/.test(
        JSON.stringify(steps.filter((it) => this.entries?.all.get(it.entry).code?.[1].params.length)),
      );
    if (!origin || (error.name === "TypeError" && !metNothing))
      return { misuse: `${error.name}: ${error.message}`.replaceAll(/\$_\S*/g, "…") };
    return { crash: { path: origin.path, line: origin.line, function: origin.function, error: error.name } };
  }

  /** The last line of the project that an error came through. */
  origin(error) {
    for (const [, file, line] of String(error?.stack).matchAll(
      /((?:file:\/\/)?(?:\/|[A-Z]:\\)[^\n()]*?):(\d+)(?::\d+)?\)?$/gm,
    )) {
      const source = this.project.units.get(file.startsWith("file:") ? fileURLToPath(file) : file)?.source;
      const [start, end] = source
        ? [source.lines[Number(line) - 1], source.lines[Number(line)] ?? source.text.length]
        : [];
      if (start === undefined) continue;
      const code = source.text.slice(start, end);
      const around = source.nodes.findLast((it) => isFunction(it) && it.start < end && start < it.end);
      const place = { path: source.path, line: source.origin(start + Math.max(0, code.search(/\S/))).line };
      return {
        ...place,
        function: around ? dottedName(around) : "",
        isMadeThere: code.includes(`new ${error.constructor.name}(`) && !/^Cannot |is not /.test(error.message),
      };
    }
    return undefined;
  }
}

module.exports = { Executor };
