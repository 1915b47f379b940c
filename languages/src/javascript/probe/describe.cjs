// Everything that the search needs to know of a file before it makes the first case.
"use strict";

const path = require("node:path");

const { Exact } = require("./exact.cjs");
const { DECLARED, Graph } = require("./graph.cjs");
const { dottedName } = require("./names.cjs");
const { Source } = require("./source.cjs");
const { isCall, isClass, isFunction, lastName, ownNodes } = require("./syntax.cjs");
const { Types } = require("./types.cjs");
const { Uses, isAskedFor } = require("./uses.cjs");
const { toData } = require("./values.cjs");

/** Without `entries`, loading failed. This still tells which outside answers might get it through. */
function describe(project, entries, examples) {
  const { subject, related } = project;
  const [graph, seams, classes] = [new Graph(), new Map(), entries?.classes ?? []];
  const classOf = (name) => classes.find((it) => it.title === name)?.id;
  const seam = (name, kind, node) => {
    seams.set(name, { name, kind, nodes: [...(seams.get(name)?.nodes ?? []), node] });
    return node;
  };
  const types = new Types(graph, related, classOf);
  const shared = {
    graph,
    classOf,
    seam,
    types,
    texts: [],
    globals: project.globals,
    functions: functionsOf(related, entries),
  };
  for (const source of related) new Uses(shared, source).visit(source.tree);
  for (const source of readable(examples))
    new Uses({ ...shared, globals: new Set(), seam: (_, __, node) => node }, source).visit(source.tree);
  graph.settleMembers(classes);
  // A page's fields hold texts, whatever the code takes them for.
  for (const node of shared.texts.filter((it) => graph.isUsed(it))) graph.is(node, "text", DECLARED + 1);
  const all = [...(entries?.all.values() ?? [])];
  for (const entry of all.filter((it) => isSeam(it, subject)))
    seam(entry.id, "function", graph.add(graph.of(entry.code[1]), "name", entry.path.at(-1)));
  const values = subject.nodes.filter((it) => it.type === "Literal").map((it) => it.value);
  const isTelling = (value) => Number.isInteger(value) || (typeof value === "string" && value.length < 50);
  return {
    entries: all.map((entry) => described(entry, graph, subject)),
    classes,
    names: Object.fromEntries(
      Array.from(entries?.data ?? [], ([name, { value }]) => [name, named(project, name, value)]),
    ),
    exports: entries?.exports ?? [],
    words: subject.kind === "script" ? entries?.exports : [],
    nodes: graph.nodes,
    seams: [...seams.values()].filter(({ kind, nodes }) => kind !== "answers" || nodes.some((it) => graph.isUsed(it))),
    errors: related.some((it) => /\b(catch|finally)\b/.test(it.text)) ? [":Error"] : [],
    literals: [...new Set(values.filter(isTelling))].map((it) => toData(it)).filter((it) => it !== undefined),
    sites: project.sites,
    mutants: project.mutants,
  };
}

/** By each last name that they may be called by. */
function functionsOf(sources, entries) {
  const found = new Map();
  const add = (name, node) => found.set(name, [...new Set([...(found.get(name) ?? []), node])]);
  for (const node of sources.flatMap((it) => it.nodes).filter((it) => isFunction(it) || isClass(it)))
    add(dottedName(node).split(".").at(-1), node);
  for (const { path, code } of entries?.all.values() ?? []) if (path?.length && code) add(path.at(-1), code[1]);
  return found;
}

/** Existing tests are only read, for the arguments that they pass. */
function readable(examples) {
  return examples.flatMap((file) => {
    try {
      return file.includes("characterisation") ? [] : [new Source(path.resolve(file))];
    } catch {
      return [];
    }
  });
}

/** A method that the subject calls, and that only throws, or that is another file's and leaves its answer to chance. */
function isSeam({ code, path, style, source }, subject) {
  if (!code || !(path?.length > 1) || style === "constructor") return false;
  const isCalled = subject.nodes.some((it) => isCall(it) && lastName(it.callee) === path.at(-1));
  const [only, ...rest] = code[1].body.body ?? [];
  const onlyThrows =
    only?.type === "ThrowStatement" && !rest.length && !ownNodes(only).some((it) => it.binding?.owner === code[1]);
  return isCalled && (onlyThrows || (source !== subject && source.text.includes("Math.random")));
}

function named(project, name, value) {
  try {
    return { value: new Exact(project.privates).text(value, name), imported: false, incidental: false };
  } catch {
    return { value: "<too large to show>", imported: false, incidental: false };
  }
}

function described(entry, graph, subject) {
  const [source, code] = entry.code ?? [];
  const isField = entry.style === "set" && !code;
  return {
    id: entry.id,
    style: entry.style,
    owner: entry.owner ?? null,
    params: isField
      ? [parameter(entry.member, graph.field(entry.member), false, "position")]
      : parameters(source, code, graph),
    public: true,
    in_subject: entry.source === subject && !isField,
    defined: code ? [source.path, dottedName(code)] : entry.isLoading ? [subject.path, ""] : null,
    is_internal: Boolean(entry.isLoading),
    takes_any: true,
  };
}

const parameter = (name, node, optional, pass) => ({ name, nodes: [node], optional, pass, nameless: true });

/** Only the last ones can be left out. */
function parameters(source, code, graph) {
  const found = [];
  for (const [index, node] of [...(code?.params ?? []).entries()].reverse()) {
    const name = node.left ?? node.argument ?? node;
    const isMarked = source.isTyped && /^[\w$]+\?/.test(source.original.slice(source.origin(node.start).offset));
    const mayLack = name !== node || isMarked || (!source.isTyped && name.binding?.reads.some(isAskedFor));
    const optional = Boolean(mayLack) && found.every((it) => it.optional);
    found.unshift(
      parameter(name.name ?? `argument${index + 1}`, graph.of(node), optional, node.argument ? "spread" : "position"),
    );
  }
  const readsAll = code && graph.keyed.has(code.params) && !code.params.at(-1)?.argument;
  return readsAll ? [...found, parameter("more", graph.of(code.params), true, "spread")] : found;
}

module.exports = { describe };
