// Values as text, with all that a caller could tell apart: classes, the order of keys, holes, and which are one object.
"use strict";

const { types } = require("node:util");

const { keyOf, literal, standIns } = require("./support.cjs");

const MOST_PARTS = 20_000;

class Exact {
  /** Where each object was first seen. */
  places = new Map();
  /** The private fields, by their places. */
  hidden = new Map();

  constructor(privates) {
    this.privates = privates;
  }

  introduce(value, place) {
    if (Object(value) === value && !this.places.has(value)) this.places.set(value, place);
  }

  text(value, place) {
    this.shown = new Set();
    this.parts = 0;
    return this.part(value, place);
  }

  part(value, place) {
    if (++this.parts > MOST_PARTS) throw new RangeError("too large to show");
    if (Object(value) !== value) return typeof value === "symbol" ? String(value) : literal(value);
    if (standIns.has(value)) return `<${standIns.get(value).path}>`;
    if (value === globalThis) return "<the global object>";
    this.introduce(value, place);
    const first = this.places.get(value);
    if (this.shown?.has(value)) return `<${first}>`;
    this.shown?.add(value);
    const content = (Object.isFrozen(value) ? "frozen " : "") + this.content(value, place);
    return first === place ? content : `<${first}> ${content}`;
  }

  content(value, place) {
    if (typeof value === "function") return "function";
    if (types.isPromise(value)) return "a promise";
    if (types.isDate(value)) return `Date(${value.toJSON()})`;
    if (types.isRegExp(value) || types.isBoxedPrimitive(value)) return `${value.constructor.name}(${value})`;
    const list = (parts) => parts.map((part, index) => this.part(part, `${place}[${index}]`)).join(", ");
    if (types.isMap(value) || types.isSet(value) || types.isTypedArray(value))
      return `${value.constructor.name}(${list(Array.from(value))})`;
    const prototype = Object.getPrototypeOf(value);
    const isList = Array.isArray(value);
    const isData = isList || prototype === null || prototype === Object.prototype;
    const fields = [];
    for (const key of Object.keys(value)) {
      const isIndex = isList && key === String(fields.length);
      const at = isIndex ? `${place}[${key}]` : `${place}.${key}`;
      const isPrivate = (!isData || place === "the object") && (key.startsWith("_") || this.privates.has(key));
      // The methods of the object under test are seen through calls.
      if (place === "the object" && typeof value[key] === "function" && !standIns.has(value[key])) continue;
      const text = this.part(value[key], at);
      if (isPrivate) this.hidden.set(at, text);
      else fields.push(isIndex ? text : `${keyOf(key)}${isData ? ": " : "="}${text}`);
    }
    if (isList) return `[${fields.join(", ")}]${fields.length === value.length ? "" : ` of length ${value.length}`}`;
    if (isData) return `${prototype ? "" : "bare "}{${fields.join(", ")}}`;
    const said = types.isNativeError(value)
      ? [
          literal(String(value.message)),
          ...("cause" in value ? [`cause=${this.part(value.cause, `${place}.cause`)}`] : []),
        ]
      : [];
    return `${prototype.constructor?.name ?? "Object"}(${[...said, ...fields].join(", ")})`;
  }
}

module.exports = { Exact };
