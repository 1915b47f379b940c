// Declared types as evidence for inputs: TypeScript's annotations, and `@param {type} name` in comments.
// They are read from the text, since the compiler's interface differs from version to version.
"use strict";

const { DECLARED } = require("./graph.cjs");
const { awaited } = require("./library.cjs");
const { UNDEFINED } = require("./values.cjs");

const KINDS = {
  number: "int",
  string: "text",
  boolean: "bool",
  Date: "date_time",
  Function: "function",
  null: "null",
  undefined: "null",
};
const TOKEN = /\/\/.*|\/\*[^]*?\*\/|"[^"\n]*"|'[^'\n]*'|=>|-?\d[\d.]*|[\w$.]+|\S/g;
const CLOSERS = { "(": ")", "[": "]", "{": "}", "<": ">" };
const DEEPEST = 5;

const tokensAt = (text, offset) =>
  (text.slice(offset, offset + 4000).match(TOKEN) ?? []).filter((it) => !/^\/[/*]/.test(it));

/** Takes the tokens up to the bracket that closes the first. */
function group(tokens) {
  let [depth, end] = [0, 0];
  do depth += Number(tokens[end] in CLOSERS) - Number(Object.values(CLOSERS).includes(tokens[end]));
  while (++end < tokens.length && depth > 0);
  return tokens.splice(0, end).slice(1, -1);
}

class Types {
  constructor(graph, sources, classOf) {
    this.graph = graph;
    this.sources = sources.filter((it) => it.isTyped);
    this.classOf = classOf;
  }

  /** The tokens after a variable's name, if they give it a type. */
  annotation(source, name) {
    if (!name.name) return [];
    const { offset } = source.origin(name.start);
    const declared =
      source.isTyped &&
      /^(?:(?:private|public|protected|readonly)\s+|\.\.\.)*[\w$]+(\??)\s*:/.exec(
        source.original.slice(offset, offset + 200),
      );
    if (declared) return [...tokensAt(source.original, offset + declared[0].length), ...(declared[1] ? ["?"] : [])];
    const comment =
      /\/\*\*((?:(?!\*\/)[^])*)\*\/[^\n]*\n?[^\n]*$/.exec(
        source.original.slice(Math.max(0, offset - 1500), offset),
      )?.[1] ?? "";
    const documented = Array.from(comment.matchAll(/@param\s*\{(.*)\}\s*\[?([\w$]+)/g)).find(
      (it) => it[2] === name.name,
    );
    return documented ? tokensAt(documented[1], 0) : [];
  }

  declare(node, source, name) {
    this.union(node, this.annotation(source, name), 0);
  }

  /** Uses up one type. */
  union(node, tokens, depth) {
    if (tokens[0] === "|") tokens.shift();
    do this.single(node, tokens, depth);
    while (["|", "&"].includes(tokens[0]) && tokens.shift());
  }

  single(node, tokens, depth) {
    const { graph } = this;
    if (tokens[0] === "readonly") tokens.shift();
    const first = tokens[0];
    if (first === undefined) return;
    const inside = first in CLOSERS ? group(tokens) : tokens.shift() && tokens[0] === "<" ? group(tokens) : [];
    if (first === "(" && tokens[0] === "=>" && tokens.shift())
      return this.union(graph.child(graph.is(node, "function", DECLARED), "call"), tokens, depth + 1);
    while (tokens[0] === "[" && group(tokens)) node = graph.child(graph.is(node, "list", DECLARED), "element");
    if (depth > DEEPEST) return;
    if (first === "(") this.union(node, inside, depth);
    else if (first === "{") this.members(node, inside, depth);
    else if (first === "[")
      for (let index = 0; inside.length; index++, inside.shift())
        this.union(graph.child(graph.is(node, "tuple", DECLARED), "field", index, false), inside, depth + 1);
    else if (/^["'\d-]/.test(first))
      graph.literals(graph.is(node, /^["']/.test(first) ? "text" : "int", DECLARED), [
        /^["']/.test(first) ? first.slice(1, -1) : Number(first),
      ]);
    else this.named(node, first, inside, depth);
  }

  named(node, name, inside, depth) {
    const { graph } = this;
    if (Object.hasOwn(KINDS, name)) return void graph.is(node, KINDS[name], DECLARED);
    if (/^(Readonly)?(Array|Set)\.?$/.test(name))
      return this.union(
        graph.child(graph.is(node, name.includes("Set") ? "set" : "list", DECLARED), "element"),
        inside,
        depth + 1,
      );
    if (name === "Promise") return this.union(awaited(graph, node), inside, depth + 1);
    if (name === "Readonly") return this.union(node, inside, depth);
    if (name === "Record") return this.table(node, inside, depth);
    if (this.classOf(name)) return void graph.add(graph.is(node, "object", DECLARED), "class", this.classOf(name));
    const definition = new RegExp(`\\b(type|interface|enum)\\s+${name.replace(/\W/g, "\\$&")}\\b[^={]*=?`);
    for (const source of /^[\w$]+$/.test(name) ? this.sources : []) {
      const found = definition.exec(source.original);
      if (!found) continue;
      const tokens = tokensAt(source.original, found.index + found[0].length);
      return found[1] === "enum" ? this.choices(node, group(tokens)) : this.union(node, tokens, depth + 1);
    }
  }

  /** A key's type, a sign, and a value's type. */
  table(node, tokens, depth) {
    const key = this.graph.fresh();
    this.union(key, tokens, depth + 1);
    tokens.shift();
    this.union(this.graph.child(this.graph.is(node, "map", DECLARED), "item", key), tokens, depth + 1);
  }

  choices(node, tokens) {
    let last = -1;
    const values = tokens
      .join(" ")
      .split(",")
      .filter((it) => it.trim())
      .map((member) => {
        const given = member.split("=")[1]?.trim();
        return /^["']/.test(given) ? given.slice(1, -1) : (last = given ? Number(given) : last + 1);
      });
    this.graph.literals(this.graph.is(node, typeof values[0] === "string" ? "text" : "int", DECLARED), values);
  }

  members(node, tokens, depth) {
    const { graph } = this;
    const hasMethods = tokens.includes("(");
    if (hasMethods) graph.objects.add(node);
    else graph.is(node, "map", DECLARED);
    while (tokens.length) {
      if (tokens[0] === "[") {
        tokens.unshift(...group(tokens).slice(2));
        this.table(node, tokens, depth);
        continue;
      }
      const name = tokens.shift().replace(/["']/g, "");
      const isOptional = tokens[0] === "?" && Boolean(tokens.shift());
      if (tokens[0] !== ":" && tokens[0] !== "(") continue;
      const part = hasMethods ? graph.child(node, "member", name) : graph.child(node, "field", name, isOptional);
      graph.add(graph.add(part, "name", name), "hint", UNDEFINED);
      const value = tokens[0] === "(" && group(tokens) ? graph.child(part, "call") : part;
      if (tokens[0] === ":" && tokens.shift() && tokens[0] !== "void") this.union(value, tokens, depth + 1);
    }
  }
}

module.exports = { Types };
