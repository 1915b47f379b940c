// A case as code. It builds the same values in the same order as `values.cjs`.
"use strict";

const path = require("node:path");

const { between, call, list, ofData, quoted, record } = require("./layout.cjs");
const { words } = require("./phrases.cjs");
const { keyOf } = require("./support.cjs");
const { ownNodes } = require("./syntax.cjs");
const { moment } = require("./values.cjs");

const TAKEN =
  `arguments assert await break case catch class const continue debugger default delete describe do else enum eval
  expect export exports extends failure false finally for function if implements import in instanceof interface isolated it
  items later let loadScript module new null outside package private process protected public require return returns state
  static stub super switch this throw true try typeof undefined var void while window with yield`.split(/\s+/);

const camelCase = (text) =>
  words(text)
    .replace(/ (.)/g, (_, it) => it.toUpperCase())
    .replace(/^\d+/, "") || "value";

/** The names that one piece of code takes from the project's files. */
class Imports {
  /** By source, the local name of each export. The empty one is the module itself. */
  bySource = new Map();

  constructor(entries) {
    this.entries = entries;
    const roots = [...entries.all.values()].map((it) => it.path?.[0] ?? "");
    this.taken = new Set([...TAKEN, ...roots, ...entries.project.globals]);
  }

  fresh(wanted, taken = this.taken) {
    let name = wanted;
    for (let number = 2; taken.has(name); number++) name = wanted + number;
    taken.add(name);
    return name;
  }

  /** A function that uses `this` has to be called on its module. */
  isWhole(source) {
    const usesThis = (it) =>
      it.source === source &&
      it.style === "function" &&
      it.path?.length === 1 &&
      ownNodes(it.code[1]).some((node) => node.type === "ThisExpression");
    return (
      source.kind === "common" &&
      [...this.entries.all.values()].some(
        (it) => (it.source === source && it.name === "default" && !it.path.length) || usesThis(it),
      )
    );
  }

  /** The code for what is at a path. */
  reach({ source, path: keys }) {
    const names = this.bySource.get(source) ?? this.bySource.set(source, new Map()).get(source);
    const [key, ...rest] =
      this.isWhole(source) || (source.kind === "script" && !this.entries.all.has(`${source.module}:${keys.join(".")}`))
        ? ["", ...keys]
        : keys;
    if (!names.has(key)) {
      const main = key === "default" || key === "" ? this.entries.all.get(`${source.module}:default`) : undefined;
      const title = main?.title ?? main?.code?.[1].title;
      const stem = camelCase(
        path.basename(source.module === "index" ? process.cwd() : source.module.replace(/\/index$/, "")),
      );
      const isUsed = [...this.bySource.values()].some((other) => [...other.values()].includes(key));
      const isOwn = key && !TAKEN.includes(key) && !isUsed;
      names.set(
        key,
        isOwn
          ? key
          : this.fresh(
              /^[\w$]+$/.test(title ?? "") && title !== "default" ? title : key && key !== "default" ? key : stem,
            ),
      );
    }
    return [names.get(key), ...rest].join(".");
  }
}

class Spelling {
  /** Pieces, and the sources whose imports belong at their places. */
  statements = [];
  objects = [];
  helpers = new Set();

  constructor(steps, imports) {
    this.imports = imports;
    this.entries = imports.entries;
    this.taken = new Set([
      ...imports.taken,
      ...[...this.entries.all.values()].flatMap((it) => [it.title, it.code?.[1].title]),
    ]);
    this.namesObjects = JSON.stringify(steps).includes('{"same":');
  }

  helper(name) {
    this.helpers.add(name);
    return name;
  }

  load(source) {
    if (!this.statements.includes(source)) this.statements.push(source);
  }

  reach(place) {
    this.load(place.source);
    const code = this.imports.reach(place);
    this.taken.add(code.split(".")[0]);
    return code;
  }

  keep(wanted, piece) {
    const name = this.imports.fresh(camelCase(wanted), this.taken);
    this.statements.push(between(`const ${name} = `, piece, ";"));
    return name;
  }

  say(piece) {
    this.statements.push(between("", piece, ";"));
  }

  value(data) {
    if (data === null || typeof data !== "object") return ofData(data);
    const [[kind, content]] = Object.entries(data);
    const all = (parts) => parts.map((part) => this.value(part));
    switch (kind) {
      case "list":
      case "tuple":
        return list("[", all(content), "]");
      case "set":
        return list("new Set([", all(content), "])");
      case "map":
        return record(content.map(([key, part]) => [String(key), this.value(part)]));
      case "special":
        return this.special(content[0], content[1]);
      case "returns":
        return call(this.helper("returns"), all(content));
      case "raise":
        return `${this.helper("failure")}()`;
      case "same":
        return this.objects[content % this.objects.length];
      case "stub": {
        const members = record(content.members.map(([name, part]) => [name, this.value(part)]));
        const rest = content.rows.length
          ? [members, list("[", all(content.rows), "]")]
          : content.members.length
            ? [members]
            : [];
        return this.remember(content.name, call(this.helper("stub"), [quoted(content.name), ...rest]), false);
      }
      default: {
        const title = this.entries.all.get(content.make.entry).title;
        const made = this.call(content.make, "", this.arguments(content.make));
        if (!content.then.length) return this.remember(title, made, false);
        const name = this.keep(title, made);
        for (const step of content.then) this.say(this.call(step, name, this.arguments(step)));
        return this.remember(title, name, true);
      }
    }
  }

  remember(wanted, piece, isNamed) {
    const code = this.namesObjects && !isNamed ? this.keep(wanted, piece) : piece;
    this.objects.push(code);
    return code;
  }

  special(kind, inner) {
    if (kind === "null" || kind === "float") return kind === "null" ? "undefined" : String(Number(inner));
    if (kind.startsWith("date")) return `new Date(${quoted(moment(inner))})`;
    if (kind === "awaitable") return call(this.helper("later"), [this.value(inner)]);
    return kind === "bytes" ? call("Buffer.from", [this.value(inner)]) : this.value(inner);
  }

  arguments(step) {
    return step.args.map((argument) => this.value(argument.value));
  }

  call(step, receiver, values) {
    const entry = this.entries.all.get(step.entry);
    const args = values.flatMap((value, index) => (step.args[index].pass === "spread" ? value.items : [value]));
    if (entry.key) return call(`${this.helper("outside")}.fire`, [quoted(entry.key), ...args]);
    if (step.style === "get") return `${receiver}.${entry.member}`;
    if (step.style === "set") return between(`${receiver}.${entry.member} = `, args[0], "");
    if (step.style === "method")
      return call(entry.member === "call" && !entry.path.length ? receiver : `${receiver}.${entry.member}`, args);
    return call((entry.builds ? "new " : "") + this.reach(entry), args);
  }

  /** All that comes before the first step. */
  prepare(patches, hasStart) {
    const tell = (method, ...args) => this.say(call(`${this.helper("outside")}.${method}`, args));
    for (const { seam, answers } of patches.filter((it) => it.kind !== "function")) {
      const values = answers.map((answer) => this.value(answer));
      const [kind, name] = seam.split(/ (.*)/);
      if (seam === "clock" || seam === "random") tell(seam === "clock" ? "clock" : "seed", values[0]);
      else if (seam === "argv")
        tell("replace", "process", '"argv"', list("[", ['"node"', '"program"', ...values[0].items], "]"));
      else if (kind === "env")
        tell(
          "replace",
          "process",
          '"env"',
          list("{ ", ["...process.env", between(`${keyOf(name)}: `, values[0], "")], " }"),
        );
      else if (kind === "callback") tell("callBack", quoted(name), ...values[0].items);
      else tell("answer", quoted(seam), ...values);
    }
    this.load(this.entries.project.subject);
    if (hasStart) tell("loaded");
    for (const { seam, answers } of patches.filter((it) => it.kind === "function")) {
      const { source, path: keys } = this.entries.all.get(seam);
      const holder = this.reach({ source, path: keys.slice(0, -1) });
      tell(
        "replace",
        holder,
        quoted(keys.at(-1)),
        call(
          this.helper("returns"),
          answers.map((it) => this.value(it)),
        ),
      );
    }
  }
}

/** The line that loads a source. `way` leads to the project, and `style` is "import", "await" or "require". */
function importLine(imports, source, way, style, query = "") {
  const names = [...(imports.bySource.get(source) ?? [])];
  const relative = path.posix.join(way, source.path);
  const file = quoted((relative.startsWith("../") ? relative : `./${relative}`) + query);
  const listed = (sign) =>
    names
      .filter(([key]) => key)
      .map(([key, name]) => (key === name ? key : `${key}${sign}${name}`))
      .join(", ");
  const whole = names.find(([key]) => !key)?.[1];
  if (style === "import") {
    const main = names.length === 1 && names[0][0] === "default" && names[0][1];
    return [`import ${names.length ? `${main || `{ ${listed(" as ")} }`} from ` : ""}${file};`];
  }
  const loading = `${source.kind === "script" ? "loadScript" : style === "await" ? "await import" : "require"}(${file})`;
  const first = whole ? [`const ${whole} = ${loading};`] : [];
  return listed(": ")
    ? [...first, `const { ${listed(": ")} } = ${whole ?? loading};`]
    : whole
      ? first
      : [`${loading};`];
}

module.exports = { Imports, Spelling, importLine };
