// The protocol: one JSON request a line on stdin, one reply a line on stdout.
"use strict";

const fs = require("node:fs");
const v8 = require("node:v8");

const { describe } = require("./describe.cjs");
const { Executor } = require("./execute.cjs");
const { lines } = require("./layout.cjs");
const { Project } = require("./project.cjs");
const { Source } = require("./source.cjs");
const { Imports, Spelling, importLine } = require("./spell.cjs");
const { outside } = require("./support.cjs");
const { TestFile } = require("./testfile.cjs");
const { trace } = require("./trace.cjs");
const { toData } = require("./values.cjs");

const MOST_OPERANDS = 200;

/** @type {any} */
let executor;

/** Each answers the request of its name. */
const REQUESTS = {
  open({ path, traced, patches, examples }) {
    try {
      executor ??= new Executor(new Project(path, traced));
    } catch (error) {
      const lacks = Object(error).code === "MODULE_NOT_FOUND";
      const failure = lacks
        ? "the project has no `typescript` in node_modules"
        : `Node.js cannot compile it: ${Object(error).message}`;
      return { failure, lacks_a_package: lacks, fault: error instanceof SyntaxError ? "compiling" : "probe" };
    }
    const failure = executor.open(patches);
    const opened = {
      failure,
      hits: executor.importHits ?? [],
      asked: [...outside.asked],
      lacks_a_package: /Cannot find (module|package)/.test(failure),
    };
    return examples
      ? { ...opened, description: describe(executor.project, failure ? null : executor.entries, examples) }
      : opened;
  },

  async run({ case: given, fuel, view, mutant, operands }) {
    trace.operands = operands ? [] : null;
    const { ran, observer } = await executor.run(given, fuel, view, mutant);
    const isScalar = (value) => typeof value !== "object" && typeof value !== "function" && toData(value) !== undefined;
    const pairs = (trace.operands ?? []).filter((pair) => pair.every(isScalar)).slice(0, MOST_OPERANDS);
    const facts = observer.facts().map((fact) => ({ ...fact, value: fact.value.toWellFormed() }));
    return { ...ran, asked: [...outside.asked], facts, operands: pairs.map((pair) => pair.map((it) => toData(it))) };
  },

  spell({ case: { patches, steps } }) {
    const imports = new Imports(executor.entries);
    const code = new Spelling([patches, steps], imports);
    let receiver = "";
    code.prepare(patches, false);
    for (const step of steps.filter((it) => !executor.entries.all.get(it.entry).isLoading)) {
      const made = code.call(step, receiver, code.arguments(step));
      if (step.style === "constructor")
        receiver = code.remember("", code.keep(executor.entries.all.get(step.entry).title, made), true);
      else code.say(made);
    }
    const load = (source) => importLine(imports, source, ".", source.kind === "module" ? "import" : "require");
    return code.statements.flatMap((it) => (it instanceof Source ? load(it) : lines(it, ""))).join("\n");
  },

  async write(request) {
    const runs = [];
    for (const chosen of request.tests) {
      const { observer } = await executor.run(chosen.case, request.fuel, "tested", null);
      runs.push({
        ...chosen,
        findings: observer.findings,
        usesWorld: outside.asked.size + outside.calls.length + outside.output.length > 0,
      });
    }
    const file = new TestFile(executor, request);
    const text = file.write(runs);
    return { text, needs_support: text.includes("characterisation-support.cjs"), functions: file.titles };
  },
};

/** Reads and writes block, so that nothing of a finished case runs between two requests. */
async function serve() {
  const [buffer, decoder, { stringify, parse }] = [Buffer.alloc(1 << 16), new TextDecoder(), JSON];
  // The project's packages may write to the streams, so they lead nowhere.
  Object.defineProperty(process, "stdout", { value: { write: () => true, on() {}, once() {}, removeListener() {} } });
  Error.stackTraceLimit = 8;
  // Mutants keep undoing what the engine has optimised, and inlining makes each new try dear.
  v8.setFlagsFromString("--no-turbo-inlining");
  let rest = "";
  for (let size; (size = fs.readSync(0, buffer)) > 0;) {
    const requests = (rest + decoder.decode(buffer.subarray(0, size), { stream: true })).split("\n");
    rest = requests.pop() ?? "";
    for (const line of requests) {
      const [[name, fields]] = Object.entries(parse(line));
      fs.writeFileSync(1, `${stringify(await REQUESTS[name](fields))}\n`);
    }
  }
}

serve().catch((error) => {
  fs.writeSync(2, `${error.stack}\n`);
  process.exitCode = 1;
});
