// Numbers the statements, branches and conditions of a file, and prints it so that it counts each one as it runs.
"use strict";

const { Mutants } = require("./mutants.cjs");
const { dottedName, isImmediate, runsAtImport } = require("./names.cjs");
const { phrase } = require("./phrases.cjs");
const { Printer } = require("./printer.cjs");
const { isParameter } = require("./scopes.cjs");
const { isStatement, summary } = require("./statements.cjs");
const { ancestors, descendants, dotted, isFunction, isLoop, isTarget } = require("./syntax.cjs");

const isComparison = (node) =>
  node.type === "BinaryExpression" && /^([=!]==?|[<>]=?|in|instanceof)$/.test(node.operator);
const isMainTest = (test) =>
  test?.type === "BinaryExpression" && [test.left, test.right].some((it) => dotted(it) === "require.main");

class Instrumenter extends Printer {
  constructor(source, marked, sites, mutants) {
    super(source, marked);
    this.sites = sites;
    this.statement = 0;
    this.mutants = new Mutants(this, mutants);
  }

  add(kind, node, text, words = "") {
    const around = [node, ...ancestors(node)];
    const isField = around.some((it) => it.type === "PropertyDefinition" && !it.static);
    const site = {
      kind,
      path: this.source.path,
      line: this.source.origin(node.start).line,
      function: dottedName(kind === "function" || !isFunction(node) ? node : node.parent),
      statement: this.statement,
      text,
      phrase: words,
      at_import: kind !== "function" && runsAtImport(node) && !isField,
      in_main: around.some((it) => isMainTest(it.test)),
    };
    return this.sites.push(site) - 1;
  }

  /** Opens a site that stands for a whole statement or heading, and has `print` print that. */
  within(kind, node, print) {
    const outer = this.statement;
    const site = (this.statement = this.sites.length);
    this.add(kind, node, this.source.quote(node));
    Object.assign(this.sites[site], summary(this.source, node, this.sites[site].at_import));
    const code = print(site);
    this.statement = outer;
    return code;
  }

  /** The first of two sites: false, then true. */
  outcomes(kind, test, words = ["is false", "is true"]) {
    const add = (holds) =>
      this.add(kind, test, `\`${this.source.quote(test)}\` ${words[holds]}`, phrase(test, Boolean(holds)));
    const site = add(0);
    add(1);
    return site;
  }

  print(node) {
    const isHelper = this.source.isTyped && node.parent?.type === "Program" && /^var __/.test(this.source.code(node));
    if (isHelper) return this.source.code(node);
    if (node.directive && node.parent.type === "Program" && !this.source.isTyped)
      this.directives.push(this.within("statement", node, (site) => site));
    if (node.type === "PropertyDefinition") return this.within("statement", node, (site) => this.field(node, site));
    if (!isStatement(node)) return this.mutants.around(node, this.expression(node));
    const isAlone = !Array.isArray(node.parent.body) && node.parent.type !== "SwitchCase";
    const code = this.within("statement", node, (site) => {
      const earlier = this.directives.splice(0).map((it) => `$_.hit(${it});`);
      return `${earlier.join("")}$_.hit(${site});${this.mutants.around(node, this.expression(node))}`;
    });
    return isAlone ? `{${code}}` : code;
  }

  /** The sites of directives, which have to stay first, and so are counted with the statement after them. */
  directives = [];

  function(node) {
    if (isImmediate(node)) return super.function(node, "");
    return this.within("function", node, (site) => super.function(node, `$_.hit(${site}), `));
  }

  result(node) {
    return this.mutants.dropped(node, this.print(node));
  }

  field(node, site) {
    const value = node.value ? this.mutants.dropped(node.value, this.print(node.value)) : "undefined";
    const head = this.source.text.slice(node.start, node.key.end) + (node.computed ? "]" : "");
    return `${head} = ($_.hit(${site}), ${value});`;
  }

  expression(node) {
    if (isLoop(node) || node.type === "IfStatement" || node.type === "ConditionalExpression")
      return this.branching(node);
    if (isComparison(node) && node.left.type !== "PrivateIdentifier") return this.comparison(node);
    switch (node.type) {
      case "SwitchStatement":
        return this.switch(node);
      case "CatchClause": {
        const site = this.add("clause", node, "the handler is entered", "something fails");
        return this.spliced(node, (it) => (it === node.body ? `{$_.hit(${site});${this.print(it)}}` : this.print(it)));
      }
      case "LogicalExpression": {
        const left = node.operator === "??" ? this.presence(node.left) : this.condition(node.left);
        const goesOn = `$_.goesOn("${node.operator}", ${this.mutants.swap(node)}, (${left}))`;
        return `(${goesOn}${this.gap(node)} ? (${this.isTested(node) ? this.condition(node.right) : this.print(node.right)}) : $_.held)`;
      }
      case "BinaryExpression":
        if (isComparison(node)) return super.print(node);
        return `($_.operate("${node.operator}", ${this.mutants.swap(node)}, ${this.operands(node)}))`;
      case "UnaryExpression":
        return node.operator === "!" && this.isTested(node)
          ? this.spliced(node, (it) => this.condition(it))
          : super.print(node);
      case "AssignmentPattern": {
        const site = this.add("condition", node, `\`${this.source.quote(node.left)}\` gets its default`);
        return this.spliced(node, (it) =>
          it === node.right ? `($_.hit(${site}), ${this.print(it)})` : this.print(it),
        );
      }
      case "MemberExpression": {
        const startsChain = node.optional && !descendants(node.object).some((it) => it.optional) && !isTarget(node);
        return this.spliced(node, (it) => (it === node.object && startsChain ? this.presence(it) : this.print(it)));
      }
      default:
        return super.print(node);
    }
  }

  /** The line endings between two operands. */
  gap({ left, right }) {
    return this.blank({ start: left.end, end: right.start });
  }

  operands(node) {
    return `(${this.print(node.left)}),${this.gap(node)} (${this.print(node.right)})`;
  }

  /** Whether only its truth matters. */
  isTested(node) {
    const { parent } = node;
    const isPart = parent.type === "LogicalExpression" && parent.operator !== "??";
    return (
      (parent.test === node && parent.type !== "SwitchCase") ||
      parent.operator === "!" ||
      (isPart && this.isTested(parent))
    );
  }

  condition(node) {
    const isCompound = this.isTested(node) && ["&&", "||", "!"].includes(node.operator);
    if (isCompound || isComparison(node) || node.type === "Literal") return this.print(node);
    const site = this.outcomes("condition", node);
    if (isParameter(node)) this.sites[site + 1].needs_argument = node.name;
    return `($_.test(${site}, (${this.print(node)})))`;
  }

  presence(node) {
    const site = this.outcomes("condition", node, ["is missing", "is there"]);
    if (isParameter(node)) this.sites[site + 1].needs_argument = node.name;
    return `($_.present(${site}, (${this.print(node)})))`;
  }

  comparison(node) {
    const site = this.outcomes("condition", node);
    if (isParameter(node.left) && node.right.name === "undefined") {
      this.sites[site + Number(node.operator[0] === "!")].needs_argument = node.left.name;
    }
    for (const kind of ["distance", "near", "near", "near", "distance"]) this.add(kind, node, "");
    return `($_.compare(${site}, "${node.operator}", ${this.mutants.swap(node)}, ${this.operands(node)}))`;
  }

  branching(node) {
    const isDecided = node.test && node.test.type !== "Literal" && node.type !== "ConditionalExpression";
    const site = isDecided
      ? this.outcomes("branch", node.test)
      : node.right && this.add("branch", node, "the loop is entered", phrase(node.right, true));
    return this.spliced(node, (part) => {
      if (part === node.test) return isDecided ? `$_.test(${site}, (${this.condition(part)}))` : this.condition(part);
      if (part !== node.body) return this.print(part);
      // An edit to a loop over a collection counts only if the loop is entered.
      const entered = node.right
        ? `$_.hit(${site});$_.hit(${this.add("condition", node, "the loop has an item")});`
        : "";
      return `{$_.tick();${entered}${this.print(part)}}`;
    });
  }

  switch(node) {
    const subject = this.source.quote(node.discriminant);
    const words = (test) =>
      test ? phrase({ type: "BinaryExpression", operator: "===", left: node.discriminant, right: test }, true) : "";
    const text = (test) => `\`${subject}\` is ${test ? this.source.quote(test) : "none of its cases"}`;
    const arm = (part) => {
      const site = this.add("branch", part, text(part.test), words(part.test));
      const label = part.test
        ? `case $_.arm(${this.add("condition", part, text(part.test))}, (${this.print(part.test)})):`
        : "default:";
      const start = part.consequent[0]?.start ?? part.end;
      return `${label}$_.hit(${site});${this.blank(part, start)}${this.spliced(part, undefined, start)}`;
    };
    const code = this.spliced(node, (it) => (it === node.discriminant ? `$_.subject = (${this.print(it)})` : arm(it)));
    if (node.cases.some((it) => !it.test)) return code;
    return `${code.slice(0, -1)};break;default:$_.hit(${this.add("branch", node, text(null))});}`;
  }
}

module.exports = { Instrumenter };
