// Turns the data of a case into live values, and plain live values into data.
"use strict";

const { failure, later, outside, returns, stub } = require("./support.cjs");

const UNDEFINED = { special: ["null", "undefined"] };
const NOT_A_NUMBER = { special: ["float", "nan"] };
const MOST_ITEMS = 40;

/** A moment is in universal time, so that a test means the same in every zone. */
const moment = (text) => (text.includes("T") ? `${text}Z` : text);

const SPECIAL = {
  null: () => undefined,
  float: Number,
  bytes: (text) => Buffer.from(text),
  date: (text) => new Date(moment(text)),
  date_time: (text) => new Date(moment(text)),
  awaitable: later,
};

/** Builds the values of one case. It remembers each object, for a later value that is the same one. */
class Builder {
  objects = [];

  constructor(entries) {
    this.entries = entries;
  }

  build(data) {
    if (data === null || typeof data !== "object") return data;
    const [[kind, content]] = Object.entries(data);
    const all = (parts) => parts.map((part) => this.build(part));
    switch (kind) {
      case "list":
      case "tuple":
        return all(content);
      case "set":
        return new Set(all(content));
      case "map":
        return Object.fromEntries(content.map(all));
      case "special":
        return (SPECIAL[content[0]] ?? ((plain) => plain))(this.build(content[1]));
      case "returns":
        return returns(...all(content));
      case "raise":
        return failure();
      case "same":
        if (!this.objects.length) throw new RangeError("there is no earlier object");
        return this.objects[content % this.objects.length];
      case "stub":
        return this.remember(stub(content.name, Object.fromEntries(content.members.map(all)), all(content.rows)));
      default: {
        const made = this.perform(content.make, undefined, this.arguments(content.make));
        for (const call of content.then) this.perform(call, made, this.arguments(call));
        return this.remember(made);
      }
    }
  }

  remember(made) {
    this.objects.push(made);
    return made;
  }

  arguments(call) {
    return call.args.map((argument) => this.build(argument.value));
  }

  perform(call, receiver, values) {
    const entry = this.entries.all.get(call.entry);
    const args = values.flatMap((value, index) => (call.args[index].pass === "spread" ? value : [value]));
    if (entry.isLoading) return undefined;
    if (entry.key) return outside.fire(entry.key, ...args);
    if (call.style === "get") return receiver[entry.member];
    if (call.style === "set") return void (receiver[entry.member] = args[0]);
    if (call.style === "method")
      return entry.member === "call" && typeof receiver === "function"
        ? receiver(...args)
        : receiver[entry.member](...args);
    const [holder, callee] = this.entries.follow(entry);
    return entry.builds ? new callee(...args) : callee.apply(holder, args);
  }
}

/** Undefined for a value that a case cannot hold. */
function toData(value, depth = 0) {
  if (value === undefined) return UNDEFINED;
  if (typeof value === "number") return Math.abs(value) < 2 ** 53 ? value : undefined;
  if (typeof value === "string") return value.length < 2000 && value.isWellFormed() ? value : undefined;
  if (value === null || typeof value === "boolean") return value;
  const isPlain = Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype;
  const entries =
    isPlain && depth < 5
      ? Object.entries(value)
          .slice(0, MOST_ITEMS + 1)
          .map(([key, part]) => [key, toData(part, depth + 1)])
      : undefined;
  if (!entries || entries.length > MOST_ITEMS || entries.some(([, data]) => data === undefined)) return undefined;
  return Array.isArray(value) ? { list: entries.map(([, data]) => data) } : { map: entries };
}

module.exports = { Builder, NOT_A_NUMBER, UNDEFINED, moment, toData };
