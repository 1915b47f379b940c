// Writes the chosen cases as a file of ordinary tests, for node:test, Jest or Mocha.
"use strict";

const fs = require("node:fs");

const { between, call, flat, lines, ofData, quoted, record } = require("./layout.cjs");
const { Source } = require("./source.cjs");
const { Imports, Spelling, importLine } = require("./spell.cjs");

const SUPPORT = '"./characterisation-support.cjs"';

const ASSERT = {
  equal: (actual, expected, isDeep) => call(`assert.${isDeep ? "deepStrictEqual" : "strictEqual"}`, [actual, expected]),
  throws: (code, raised, waits) => {
    const wanted = raised.name ? [record(Object.entries(raised).map(([key, text]) => [key, quoted(text)]))] : [];
    return waits
      ? call("await assert.rejects", [code, ...wanted])
      : call("assert.throws", [between("() => ", code, ""), ...wanted]);
  },
};

const EXPECT = {
  equal: (actual, expected, isDeep) => call(`expect(${flat(actual)}).${isDeep ? "toStrictEqual" : "toBe"}`, [expected]),
  throws: (code, raised, waits) => {
    const wanted = raised.name ? [call("expect.objectContaining", [ofData(raised)])] : [];
    if (waits)
      return call(`await expect(${flat(code)}).rejects.toEqual`, wanted.length ? wanted : ["expect.anything()"]);
    return call(`expect(() => ${flat(code)}).toThrow`, wanted);
  },
};

function isModulePackage() {
  return fs.existsSync("package.json") && /"type"\s*:\s*"module"/.test(fs.readFileSync("package.json", "utf8"));
}

class TestFile {
  helpers = new Set();
  titles = [];

  constructor(executor, { file, root, framework }) {
    const { project } = executor;
    this.executor = executor;
    this.way = root;
    this.folder = file.replace(/[^/]*$/, "");
    this.framework = framework;
    this.words = framework === "jest" ? EXPECT : ASSERT;
    this.isModule =
      file.endsWith(".mjs") || (file.endsWith(".js") && (isModulePackage() || this.isImported(project.subject)));
    this.hasWorld = executor.readsWorld || project.globals.size > 0 || project.modules.size > 0;
    /** Whether each test loads the code for itself. */
    this.isFresh =
      this.hasWorld ||
      project.isStateful ||
      project.subject.kind === "script" ||
      /process\.(env|argv)/.test(project.subject.text);
    this.shared = new Imports(executor.entries);
  }

  isImported(source) {
    return source.kind === "module" && !source.isTyped;
  }

  /** `runs` has each chosen case with its `findings`, and whether it `usesWorld`. */
  write(runs) {
    const { project } = this.executor;
    const groups = new Map();
    for (const run of runs) {
      const entry = this.executor.entries.all.get(
        run.case.steps[Math.min(run.main_step, run.case.steps.length - 1)].entry,
      );
      const subject =
        entry.key ??
        (entry.isLoading
          ? "loading"
          : entry.code?.[1].title && entry.style !== "constructor"
            ? entry.code[1].title
            : (entry.title ?? entry.member));
      const name = subject.replace(/^default$/, project.subject.module.split("/").at(-1));
      const test = this.test(
        run,
        (entry.key ? entry.code[1].title.replace("<callback>", "handler") : name).split(".").at(-1),
      );
      if (test) groups.set(name, [...(groups.get(name) ?? []), test]);
    }
    const suites = Array.from(
      groups,
      ([name, tests]) => `describe(${quoted(name)}, () => {\n${tests.join("\n\n")}\n});`,
    );
    const note = `// Characterisation tests for ${project.subject.path.replace(/[\r\n\u2028\u2029]/g, " ")}: what it does today, right or wrong.`;
    return `${[[note, ...this.howToRun(), ...this.heading()].join("\n"), ...suites].join("\n\n")}\n`;
  }

  howToRun() {
    const needsCompiler = this.framework === "jest" && /\.[cm]?tsx?$/.test(this.executor.project.subject.path);
    const flag = `--transform '${JSON.stringify({ "[.]tsx?$": `./${this.folder}characterisation-support.cjs` })}'`;
    return needsCompiler ? [`// If Jest is not set up for TypeScript, give it ${flag}.`] : [];
  }

  heading() {
    const { project } = this.executor;
    const take = (names, module) =>
      this.isModule ? `import ${names} from ${module};` : `const ${names} = require(${module});`;
    const sources = this.isFresh ? [] : [...this.shared.bySource.keys()];
    const needsSupport = this.helpers.size > 0 || project.subject.isTyped;
    const names = (key, all) => (all.size ? [[key, ofData([...all].sort())]] : []);
    const world = [...names("globals", project.globals), ...names("modules", project.modules)];
    const isRequired = (source) => !this.isImported(source) && source.kind !== "script";
    return [
      ...(this.framework === "jest" ? [] : [take("assert", '"node:assert/strict"')]),
      ...(this.framework === "node:test" ? [take("{ describe, it }", '"node:test"')] : []),
      ...(this.isModule && project.related.some(isRequired) ? ['import { createRequire } from "node:module";'] : []),
      ...(this.helpers.size ? [take(`{ ${[...this.helpers].sort().join(", ")} }`, SUPPORT)] : []),
      ...(needsSupport && !this.helpers.size ? [this.isModule ? `import ${SUPPORT};` : `require(${SUPPORT});`] : []),
      ...(this.isModule && project.related.some(isRequired) ? ["const require = createRequire(import.meta.url);"] : []),
      ...sources.flatMap((source) =>
        importLine(this.shared, source, this.way, this.isImported(source) ? "import" : "require"),
      ),
      ...(this.helpers.has("isolating")
        ? ["", ...lines(between("const isolated = ", call("isolating", world.length ? [record(world)] : []), ";"), "")]
        : []),
    ];
  }

  /** Nothing for a case with nothing to assert. */
  test(run, name) {
    const imports = this.isFresh ? new Imports(this.executor.entries) : this.shared;
    const code = new Spelling([run.case.patches, run.case.steps], imports);
    const assertions = this.body(run, code);
    if (!assertions) return void this.titles.push(null);
    const isIsolated =
      this.isFresh || run.usesWorld || ["outside", "stub", "returns"].some((it) => code.helpers.has(it));
    const load = (source) => {
      if (source.kind === "script") code.helper("loadScript");
      // A module is loaded once for each address.
      const query = this.isImported(source) && source === this.executor.project.subject ? `?${this.titles.length}` : "";
      return this.isFresh
        ? importLine(imports, source, this.way, this.isImported(source) ? "await" : "require", query)
        : [];
    };
    const body = code.statements
      .flatMap((it) => (it instanceof Source ? load(it) : [it]))
      .flatMap((it) => lines(it, "    "));
    [...code.helpers, ...(isIsolated ? ["isolating"] : [])].forEach((it) => this.helpers.add(it));
    const outcome = [...run.findings.values()].some((it) => it.raised) ? "throws" : "works as before";
    const wanted = `${name} ${run.behaviour.replaceAll(/\s+/g, " ") || outcome}`;
    let title = wanted;
    for (let number = 2; this.titles.includes(title); number++) title = `${wanted} (${number})`;
    this.titles.push(title);
    const start = `${body.some((line) => /^\s*(const .*= |assert\.\w+\(|expect\()?(\w+\()*await /.test(line)) ? "async " : ""}() => {`;
    const bug = run.bug ? [`  // Suspected bug, pinned as it is: ${run.bug}`] : [];
    return [
      ...bug,
      `  it(${quoted(title)}, ${isIsolated ? "isolated(" : ""}${start}`,
      ...body,
      `  }${isIsolated ? ")" : ""});`,
    ].join("\n");
  }

  /** Returns how many things it asserts. */
  body({ case: { patches, steps }, findings, also, unstable }, code) {
    const { entries, readsWorld } = this.executor;
    const isWanted = (label) =>
      findings.has(label) && (findings.get(label).notable || also.includes(label)) && !unstable.includes(label);
    const places = new Map([
      ["loading", "outside.loading"],
      ["output", "outside.output"],
      ["calls", "outside.calls"],
    ]);
    let [receiver, count] = ["", 0];
    const expect = (actual, { plain, through }) => {
      count++;
      code.say(
        this.words.equal(
          through.includes("state") ? call(code.helper("state"), [actual]) : actual,
          ofData(plain),
          Object(plain) === plain,
        ),
      );
    };
    code.prepare(patches, readsWorld);
    for (const [index, step] of steps.entries()) {
      const values = code.arguments(step).map((value, position) => {
        const [{ name }, label] = [step.args[position], `argument.${index}.${step.args[position].name}`];
        if (isWanted(label))
          places.set(label, typeof value === "string" && /^\w+$/.test(value) ? value : code.keep(name, value));
        return places.get(label) ?? value;
      });
      const [entry, finding] = [entries.all.get(step.entry), findings.get(`result.${index}`)];
      if (entry.isLoading || !finding) continue;
      const { through, raised } = finding;
      let actual = code.call(step, receiver, values);
      if (through.includes("items")) actual = call(code.helper("items"), [actual]);
      if (through.includes("settle")) actual = call(`${code.helper("outside")}.settle`, [actual]);
      const waits = through.includes("settle") || through.includes("promise");
      if (waits && !raised) actual = between("await ", actual, "");
      if (raised) code.say(this.words.throws(actual, raised, waits), count++);
      else if (step.style === "constructor")
        receiver = code.remember(
          "",
          code.keep(entry.title.replace(/^(create|make|new|default)(?=[A-Z]|$)/, "") || "subject", actual),
          true,
        );
      else if (isWanted(`result.${index}`)) expect(actual, finding);
      else code.say(actual);
    }
    for (const [label, finding] of [...findings].filter(([it]) => isWanted(it) && !it.startsWith("result."))) {
      const [kind, name] = label.split(/\.(.*)/);
      if (places.get(label)?.startsWith("outside.")) code.helper("outside");
      expect(
        kind === "self"
          ? `${receiver}.${name}`
          : kind === "global"
            ? code.reach(entries.data.get(name))
            : places.get(label),
        finding,
      );
    }
    return count;
  }
}

module.exports = { TestFile };
