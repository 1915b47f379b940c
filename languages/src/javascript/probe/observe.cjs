// Turns what a case does into facts: a label, and a value as text.
"use strict";

const { types } = require("node:util");

const { Exact } = require("./exact.cjs");
const { literal, outside, standIns, state } = require("./support.cjs");

const LONGEST_STATE = 400;

const isMutable = (value) => typeof value === "object" && value !== null && !standIns.has(value);

/** Observes nothing, for a search that needs only coverage. The executor calls these methods in this order. */
class Observer {
  steps = 0;

  constructor(executor) {
    this.executor = executor;
  }

  begin() {}

  before(call, _values) {
    this.call = call;
    this.steps++;
  }

  /** The result is about to be waited for or iterated over. */
  resumed(through, how) {
    if (how) through.push(how);
    return true;
  }

  returned(_result, _through) {}

  raised(_error, _onPurpose, _through) {}

  end() {}

  facts() {
    return [];
  }

  /** The subject's public data, if its functions can change any. */
  globals() {
    const { project, entries } = this.executor;
    return project.isStateful ? [...entries.data].map(([name, place]) => [name, entries.follow(place)[1]]) : [];
  }
}

/** Sees exactly what a written test can assert. */
class Tested extends Observer {
  /** By label: the `plain` value or what is `raised`, whether it is `notable`, and what it has to go `through`. */
  findings = new Map();
  watched = [];
  atStart = new Map();

  begin() {
    for (const [name, value] of this.globals()) this.atStart.set(`global.${name}`, literal(state(value)));
  }

  before(call, values) {
    values.forEach((value, index) => {
      const { name, pass } = call.args[index];
      if (isMutable(value) && pass !== "spread")
        this.watched.push([`argument.${this.steps}.${name}`, value, literal(state(value))]);
    });
    super.before(call, values);
  }

  returned(result, through) {
    if (this.executor.entries.all.get(this.call.entry).isLoading)
      this.find("loading", outside.loading, outside.loading.length > 0);
    const isReceiver = this.call.style === "constructor";
    this.find(
      `result.${this.steps - 1}`,
      isReceiver ? undefined : result,
      !isReceiver && result !== undefined,
      through,
    );
    if (!isReceiver) return;
    this.receiver = result;
    for (const [name, value] of this.fields()) this.atStart.set(`self.${name}`, literal(state(value)));
  }

  raised(error, onPurpose, through) {
    const raised = types.isNativeError(error) ? { name: error.name, ...(onPurpose && { message: error.message }) } : {};
    this.findings.set(`result.${this.steps - 1}`, { plain: raised, raised, notable: true, through });
  }

  fields() {
    const isVisible = ([name, value]) => this.executor.entries.isPublic(name) && typeof value !== "function";
    return Object.entries(this.receiver ?? {}).filter(isVisible);
  }

  end() {
    const [calls, output, fields] = [[...outside.calls], outside.output, this.fields()];
    for (const [label, value, before] of this.watched) {
      if (!fields.some(([, field]) => field === value)) this.findState(label, value, before);
    }
    for (const [name, value] of fields)
      this.findState(`self.${name}`, value, this.steps > 1 && this.atStart.get(`self.${name}`));
    for (const [name, value] of this.globals())
      this.findState(`global.${name}`, value, this.atStart.get(`global.${name}`));
    this.find("output", output, output !== "");
    this.find("calls", calls, calls.length > 0);
  }

  findState(label, value, before) {
    const after = literal(state(value));
    if (after.length <= LONGEST_STATE || (label.startsWith("argument") && after !== before))
      this.find(label, value, after !== before);
  }

  find(label, value, notable, through = []) {
    this.findings.set(label, {
      plain: state(value),
      notable,
      through: isPlain(value) ? through : [...through, "state"],
    });
  }

  facts() {
    return Array.from(this.findings, ([label, { plain, notable }]) => ({ label, value: literal(plain), notable }));
  }
}

/** Whether it equals its own `state`. */
function isPlain(value, depth = 0) {
  if (Object(value) !== value) return typeof value !== "symbol";
  if (standIns.has(value) || depth > 8) return false;
  const isList =
    Array.isArray(value) &&
    Object.keys(value).length === value.length &&
    value.every(() => true) &&
    !("index" in value);
  return (
    (isList || Object.getPrototypeOf(value) === Object.prototype) &&
    Object.values(value).every((it) => isPlain(it, depth + 1))
  );
}

/** Sees all that a caller could: also identity, laziness, and the order of output among outside calls. */
class Strict extends Observer {
  all = [];
  watched = [];

  begin() {
    this.exact = new Exact(this.executor.project.privates);
    this.note("effects of loading", outside.loading.join("; ") || "none");
    this.atStart = new Map(this.globals().map(([name, value]) => [name, this.exact.text(value, name)]));
  }

  note(label, value, notable = true) {
    this.all.push({ label, value, notable });
  }

  before(call, values) {
    super.before(call, values);
    values.forEach((value, index) => {
      const place = `argument ${index + 1} of call ${this.steps}`;
      if (isMutable(value) && this.watched.push([place, value])) this.exact.text(value, place);
    });
  }

  resumed(through, how) {
    // What happens before this mark is eager, and what happens after it is not.
    this.eager = outside.calls.length;
    return super.resumed(through, how);
  }

  returned(result, through) {
    const isReceiver = this.call.style === "constructor";
    if (isReceiver) this.exact.introduce((this.receiver = result), "the object");
    this.step("returns", through, isReceiver ? "" : this.exact.text(result, `result ${this.steps}`));
  }

  raised(error, onPurpose, through) {
    this.step("throws", through, onPurpose ? this.exact.text(error, "the error") : String(error?.name));
  }

  step(verb, through, value) {
    const later = through.includes("promise")
      ? verb === "throws"
        ? "rejects with"
        : "resolves to"
      : through.includes("items")
        ? `${verb}, when iterated over,`
        : verb;
    const calls = outside.calls.splice(0);
    if (this.eager !== undefined && this.eager < calls.length) calls.splice(this.eager, 0, "and later");
    this.eager = undefined;
    this.note(`call ${this.steps}`, `${later} ${value}`.trim());
    this.note(`effects of call ${this.steps}`, calls.join("; ") || "none");
  }

  end() {
    for (const [place, value] of this.watched) this.note(`${place} afterwards`, this.exact.text(value, place));
    this.note("the object afterwards", this.exact.text(this.receiver, "the object"));
    const globals = this.globals().map(([name, value]) => [name, this.exact.text(value, name)]);
    const changed = globals.filter(([name, text]) => text !== this.atStart?.get(name));
    this.note("the file's variables afterwards", changed.map((it) => it.join(" = ")).join(", ") || "unchanged");
    for (const [label, value] of this.exact.hidden) this.note(`hidden ${label}`, value, false);
    this.note("hidden receivers of calls", [...new Set(outside.manners)].join("; "), false);
    const declared = this.executor.project.subject.tree.scope;
    this.note(
      "leaked",
      this.executor
        .clean()
        .filter((name) => !declared?.has(name))
        .sort()
        .join(),
      false,
    );
  }

  facts() {
    return this.all;
  }
}

module.exports = { Observer, Strict, Tested, isPlain };
