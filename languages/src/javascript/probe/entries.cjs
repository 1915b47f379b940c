// What a case can call, found on the loaded modules: functions, classes, objects that a function makes, and handlers.
"use strict";

const { dottedName } = require("./names.cjs");
const { words } = require("./phrases.cjs");
const { held } = require("./scopes.cjs");
const { outside, standIns } = require("./support.cjs");
const { isClass, isFunction, keyName, ownNodes } = require("./syntax.cjs");

const DEEPEST = 3;
const OF_FUNCTIONS = ["length", "name", "prototype", "arguments", "caller"];

/** The members of an object, and those that it inherits from the project's classes. No getter runs. */
function membersOf(object) {
  const found = new Map();
  for (
    let owner = object;
    owner && owner !== Function.prototype && Object.getPrototypeOf(owner);
    owner = Object.getPrototypeOf(owner)
  ) {
    for (const [name, about] of Object.entries(Object.getOwnPropertyDescriptors(owner))) {
      const isBuiltIn =
        name === "constructor" || name === "__esModule" || (typeof owner === "function" && OF_FUNCTIONS.includes(name));
      if (!isBuiltIn && !found.has(name)) found.set(name, about);
    }
  }
  return found;
}

/** Each `this.name = value` of a function. */
function stores(code) {
  const all = code
    ? ownNodes(code).filter((it) => it.operator === "=" && it.left.object?.type === "ThisExpression")
    : [];
  return all.filter((it) => keyName(it.left)).map((it) => [keyName(it.left), held(it.right)]);
}

/** The functions that the result of a function has as members. Under `call`, the result itself. */
function madeBy(code) {
  const results = code.expression
    ? [code.body]
    : ownNodes(code)
        .filter((it) => it.type === "ReturnStatement" && it.argument)
        .map((it) => it.argument);
  const made = results.length === 1 && !code.async && !code.generator ? held(results[0]) : {};
  const members = (made.properties ?? [])
    .filter((it) => it.kind === "init" && keyName(it))
    .map((it) => [keyName(it), held(it.value)]);
  return (isFunction(made) ? [["call", made]] : members).filter(([, value]) => isFunction(value));
}

class Entries {
  /** `leaked` are the globals that loading the subject made. */
  constructor(project, leaked) {
    this.project = project;
    /** By id: the `source` that exports it, the `path` to it, its `style`, and where its `code` is. */
    this.all = new Map();
    this.classes = [];
    /** The subject's public data, by dotted name. */
    this.data = new Map();
    this.exports = [];
    this.addHandlers();
    for (const source of project.related) {
      try {
        this.addModule(source, source === project.subject ? leaked : []);
      } catch (error) {
        if (source === project.subject) throw error;
      }
    }
  }

  isPublic(name) {
    return !name.startsWith("_") && !this.project.privates.has(name) && /^[\w$]+$/.test(name);
  }

  addHandlers() {
    const source = this.project.subject;
    for (const [key, handlers] of outside.handlers) {
      const [id, code] = [`${source.module}:on ${words(key)}`, this.project.codeOf(handlers[0])];
      if (code) this.all.set(id, { id, source, key, style: "function", code, isPublic: true });
    }
  }

  addModule(source, leaked) {
    const exports = this.project.load(source.file);
    const start = { source, name: "", path: [], isPublic: true };
    if (source.kind === "script") {
      const names = new Set([...(source.tree.scope?.keys() ?? []), ...leaked]);
      names.forEach((name) => this.add(this.below(start, name), exports[name], null));
    } else if (typeof exports === "function") {
      this.add({ ...start, name: "default" }, exports, null);
    } else if (Object(exports) === exports) {
      const names = new Set([...Object.keys(exports), ...membersOf(exports).keys()]);
      names.forEach((name) => this.add(this.below(start, name), exports[name], exports));
    }
  }

  below({ source, name, path, isPublic }, key) {
    if (!name && source === this.project.subject && this.isPublic(key)) this.exports.push(key);
    return {
      source,
      name: name ? `${name}.${key}` : key,
      path: [...path, key],
      isPublic: isPublic && this.isPublic(key),
    };
  }

  add(place, value, holder) {
    const code = this.project.codeOf(value);
    if (standIns.has(value) || value === globalThis || value === holder || !place.isPublic) return;
    if (code) this.addFunction(place, value, code);
    const members =
      Object(value) === value && !Array.isArray(value) && place.path.length < DEEPEST ? membersOf(value) : new Map();
    if (![...members.values()].some((about) => this.project.codeOf(about.value)) && !code) {
      if (place.source === this.project.subject) this.data.set(place.name, { ...place, value });
      return;
    }
    for (const [key, about] of members) if ("value" in about) this.add(this.below(place, key), about.value, value);
  }

  addFunction(place, value, code) {
    const [source, node] = code;
    const id = `${place.source.module}:${place.name}`;
    const inherited = [...membersOf(value.prototype ?? {})];
    const isNamedSo = /^[A-Z]/.test(dottedName(node).split(".").at(-1) ?? "") || place.path.length < 2;
    const builds =
      isClass(node) ||
      inherited.length > 0 ||
      (isNamedSo && value.prototype && stores(node).length > 0 && node.parent.type !== "Property");
    const constructor = isClass(node) ? this.constructorOf(value) : code;
    const own = builds ? stores(constructor?.[1]) : [];
    const made = [
      ...own,
      ...(isClass(node)
        ? node.body.body
            .filter((it) => it.type === "PropertyDefinition" && !it.static)
            .map((it) => [keyName(it), it.value])
        : madeBy(node)),
    ];
    const methods = made
      .filter(([, part]) => isFunction(part))
      .map(([name, part]) => [name, "method", [constructor?.[0] ?? source, part]]);
    for (const [name, { value: method, get, set }] of inherited) {
      methods.push(
        [name, "method", this.project.codeOf(method)],
        [name, "get", this.project.codeOf(get)],
        [name, "set", this.project.codeOf(set)],
      );
    }
    if (!builds && !methods.length) return void this.all.set(id, { ...place, id, style: "function", code });
    this.all.set(id, {
      ...place,
      id,
      style: "constructor",
      owner: id,
      code: constructor,
      builds,
      title: dottedName(node),
    });
    for (const [name, style, at] of methods.filter(([name, , at]) => at && this.isPublic(name))) {
      const member = `${id}.${name}${style === "set" ? "=" : ""}`;
      const path = inherited.some(([other]) => other === name) ? [...place.path, "prototype", name] : [];
      this.all.set(member, { ...place, path, id: member, member: name, style, owner: id, code: at });
    }
    const fields = made.filter(([name, part]) => !isFunction(part) && name && this.isPublic(name));
    for (const [name] of fields.filter(([, part]) => !part || part.type === "Literal")) {
      const member = `${id}.${name}=`;
      if (!this.all.has(member)) this.all.set(member, { ...place, id: member, member: name, style: "set", owner: id });
    }
    this.classes.push({
      id,
      bases: [id],
      members: [...new Set([...methods, ...fields].map(([name]) => name))],
      constants: [],
      title: dottedName(node),
    });
  }

  /** That of the class, or of the nearest base that has one. */
  constructorOf(value) {
    const [source, node] = this.project.codeOf(value) ?? [];
    if (!isClass(node)) return node && [source, node];
    const own = node.body.body.find((it) => it.kind === "constructor");
    return own ? [source, own.value] : this.constructorOf(Object.getPrototypeOf(value));
  }

  /** The live value at an entry's path, and what holds it. */
  follow({ source, path }) {
    let [holder, value] = [undefined, this.project.load(source.file)];
    for (const key of path) [holder, value] = [value, value[key]];
    return [path.length > 1 || source.kind === "common" ? holder : undefined, value];
  }
}

module.exports = { Entries };
