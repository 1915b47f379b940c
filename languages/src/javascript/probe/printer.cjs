// Prints a file so that the probe can run it: as the body of a function, with fuel, and a mark in each function.
// Every line stays where it is, so that a stack trace still tells the place.
"use strict";

const { children, isCall, isClass, isFunction, isLoop } = require("./syntax.cjs");

const nameOf = (node) => node.name ?? node.value;

class Printer {
  /** `marked` gathers the functions and classes of all files. The last mark in the text of one is its index. */
  constructor(source, marked) {
    this.source = source;
    this.marked = marked;
    this.imports = source.tree.body.filter((node) => node.source);
  }

  file() {
    const code = this.print(this.source.tree);
    if (this.source.kind !== "module") return code;
    const loads = this.imports.map((node, index) => {
      const handsOn = node.type === "ExportAllDeclaration" && !node.exported;
      return `const $_${index} = $_import(${node.source.raw}, ${handsOn});`;
    });
    const getters = this.source.tree.body.flatMap((node) => this.exported(node));
    const members = getters.map(([name, value]) => `get ${JSON.stringify(name)}() { return ${value}; }`);
    return `"use strict"; $_export({ ${members.join(", ")} }); ${loads.join(" ")}${code}`;
  }

  /** Each name that a statement exports, with the code for its value. */
  exported(node) {
    const module = `$_${this.imports.indexOf(node)}`;
    if (node.type === "ExportDefaultDeclaration") return [["default", this.declaredName(node) ?? "$_default"]];
    if (node.type === "ExportAllDeclaration") return node.exported ? [[nameOf(node.exported), module]] : [];
    if (node.type !== "ExportNamedDeclaration") return [];
    const value = ({ local }) => (node.source ? `${module}[${JSON.stringify(nameOf(local))}]` : this.variable(local));
    const declared = [...(this.source.tree.scope ?? [])].filter(
      ([, { first }]) => first.start > node.start && first.end <= node.end,
    );
    return [
      ...node.specifiers.map((it) => [nameOf(it.exported), value(it)]),
      ...declared.map(([name]) => [name, name]),
    ];
  }

  declaredName({ declaration }) {
    return declaration.type.endsWith("Declaration") ? declaration.id?.name : undefined;
  }

  /** An import is read from its module each time, since it may change there. */
  variable(node) {
    const specifier = node.binding?.first.parent;
    if (!specifier?.type.startsWith("Import")) return node.name;
    const module = `$_${this.imports.indexOf(specifier.parent)}`;
    if (specifier.type === "ImportNamespaceSpecifier") return module;
    const member = `${module}[${JSON.stringify(specifier.imported ? nameOf(specifier.imported) : "default")}]`;
    return isCall(node.parent) && node.parent.callee === node ? `(0, ${member})` : member;
  }

  /** The node's own text, around what `each` makes of its children. */
  spliced(node, each = (child) => this.print(child), from = node.start) {
    let [code, at] = ["", from];
    for (const child of children(node).filter((it) => it.start >= from)) {
      code += this.source.text.slice(at, child.start) + each(child);
      at = child.end;
    }
    return code + this.source.text.slice(at, node.end);
  }

  /** Only the line endings of the node's text, up to `end`. */
  blank(node, end = node.end) {
    return this.source.text.slice(node.start, end).replace(/[^\n]/g, "");
  }

  print(node) {
    if (isFunction(node)) return this.function(node, "");
    if (isClass(node)) return `${this.spliced(node).slice(0, -1)}/*@${this.marked.push([this.source, node]) - 1}*/}`;
    if (isLoop(node))
      return this.spliced(node, (it) => (it === node.body ? `{$_.tick();${this.print(it)}}` : this.print(it)));
    switch (node.type) {
      case "Identifier":
        return this.variable(node);
      case "Property":
        return node.shorthand && node.parent.type === "ObjectExpression" && node.key.name !== "__proto__"
          ? `${node.key.name}: ${this.print(node.value)}`
          : this.spliced(node);
      case "ThrowStatement":
        return this.spliced(node, (it) => ` $_.throwing((${this.print(it)}))`);
      case "ImportExpression":
        return this.source.kind === "script"
          ? this.spliced(node)
          : `$_later${this.spliced(node).slice("import".length)}`;
      case "MetaProperty":
        return node.meta.name === "import" ? "$_meta" : this.source.code(node);
      case "ExportDefaultDeclaration":
      case "ExportNamedDeclaration":
        if (!node.declaration) return `;${this.blank(node)}`;
        return this.blank(node, node.declaration.start) + this.declaration(node);
      case "ImportDeclaration":
      case "ExportAllDeclaration":
        return `;${this.blank(node)}`;
      default:
        return this.spliced(node);
    }
  }

  declaration(node) {
    const code = this.print(node.declaration);
    return node.specifiers || this.declaredName(node) ? code : `const $_default = (${code});`;
  }

  /** `first` is an expression and a comma, for each call to begin with. */
  function(node, first) {
    const mark = `/*@${this.marked.push([this.source, node]) - 1}*/`;
    const body = (block) => {
      if (node.expression) return `(${first}$_.tick(), ${this.result(block)}${mark})`;
      const start = block.body.findLast((it) => it.directive)?.end ?? block.start + 1;
      const rest = this.spliced(block, undefined, start).slice(0, -1);
      return `${this.source.text.slice(block.start, start)};${first}$_.tick();${rest}${mark}}`;
    };
    return this.spliced(node, (it) => (it === node.body ? body(it) : this.print(it)));
  }

  /** The body of a function that is one expression. */
  result(node) {
    return this.print(node);
  }
}

module.exports = { Printer };
