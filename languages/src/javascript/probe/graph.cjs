// How values are used: a node for each variable and expression, and on each node what the code does with it.
"use strict";

const { toData } = require("./values.cjs");

const [HINT, WEAK, STRONG, DECLARED] = [1, 2, 6, 100];
const MOST_LITERALS = 60;

function kindOf(value) {
  if (typeof value === "number") return Number.isInteger(value) ? "int" : "float";
  return Array.isArray(value) ? "list" : { string: "text", boolean: "bool" }[typeof value];
}

class Graph {
  /** @type {any[][]} */
  nodes = [];
  keyed = new Map();
  /** Each read of a member that is no method: its owner, its name, its node, and whether it may be missing. */
  reads = [];
  /** The nodes on which a method is called that no built-in value has. */
  objects = new Set();

  fresh(kind = "", weight = STRONG) {
    const node = this.nodes.push([]) - 1;
    if (kind) this.is(node, kind, weight);
    return node;
  }

  /** The one node of a variable, a field or a function's result. */
  of(key, name = "") {
    if (!this.keyed.has(key)) this.keyed.set(key, this.fresh());
    if (name && !this.nodes[this.keyed.get(key)].length)
      this.add(this.keyed.get(key), "name", name.replace(/^[$#]/, ""));
    return this.keyed.get(key);
  }

  /** Fields are told apart by name alone, since the class of most values is unknown. */
  field(name) {
    return this.of(`.${name}`, name);
  }

  add(node, use, ...detail) {
    this.nodes[node].push(detail.length ? { [use]: detail.length === 1 ? detail[0] : detail } : use);
    return node;
  }

  /** A new node for a part of `node`, such as an element. */
  child(node, use, ...detail) {
    const part = this.fresh();
    this.add(node, use, ...detail, part);
    return part;
  }

  is(node, kind, weight = STRONG) {
    return this.add(node, "is", kind, weight);
  }

  flow(origin, destination) {
    this.add(origin, "flows", destination);
    return destination;
  }

  alike(one, other) {
    this.add(one, "like", other);
    this.add(other, "like", one);
  }

  literals(node, values, use = "literal") {
    const all = values.slice(0, MOST_LITERALS).map((value) => toData(value));
    for (const data of all) if (data !== undefined) this.add(node, use, data);
    return node;
  }

  constant(value) {
    const kind = kindOf(value);
    return kind ? this.literals(this.fresh(kind), [value]) : this.fresh();
  }

  /** All that a node flows into, itself included. */
  onward(start) {
    const found = new Set([start]);
    for (const node of found)
      for (const use of this.nodes[node]) if (use.flows !== undefined && found.size < 500) found.add(use.flows);
    return [...found];
  }

  /** Whether anything is done with the value beyond handing it on. */
  isUsed(node) {
    return this.onward(node).some((it) =>
      this.nodes[it].some((use) => use.name === undefined && use.flows === undefined && use.hint === undefined),
    );
  }

  /**
   * An object whose members are only read is plain data. One with methods is a stub or of a class, and so may be one
   * whose members are just those of a class.
   */
  settleMembers(classes) {
    const byOwner = new Map();
    for (const [owner, name] of this.reads) byOwner.set(owner, [...(byOwner.get(owner) ?? []), name]);
    const [withMethods, ofClass] = [new Set(), new Set()];
    this.nodes.forEach((uses, node) => {
      const onward = uses.length ? this.onward(node) : [];
      const names = [...new Set(onward.flatMap((it) => byOwner.get(it) ?? []))];
      const fits = names.length > 1 && classes.some(({ members }) => names.every((name) => members.includes(name)));
      if (onward.some((it) => this.objects.has(it))) onward.forEach((it) => withMethods.add(it));
      else if (fits || uses.some((use) => use.class)) onward.forEach((it) => ofClass.add(it));
    });
    for (const [owner, name, part, isOptional] of this.reads) {
      if (withMethods.has(owner) || ofClass.has(owner)) this.add(owner, "member", name, part);
      if (!withMethods.has(owner)) this.add(owner, "field", name, isOptional, part);
    }
  }
}

module.exports = { DECLARED, Graph, HINT, STRONG, WEAK };
