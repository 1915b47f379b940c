// Reads a file's code into the graph of uses. It is flow-insensitive, and follows calls and fields by name.
"use strict";

const { HINT, WEAK } = require("./graph.cjs");
const library = require("./library.cjs");
const { held, known } = require("./scopes.cjs");
const { seamAt } = require("./seams.cjs");
const { children, dotted, functionOf, isClass, isFunction, keyName, lastName } = require("./syntax.cjs");
const { NOT_A_NUMBER, UNDEFINED } = require("./values.cjs");

const TYPES = {
  string: "text",
  number: "int",
  boolean: "bool",
  function: "function",
  object: "map",
  undefined: "null",
};

const isNothing = (node) => node.name === "undefined" || node.raw === "null" || node.operator === "void";

/** Whether the code is prepared for this value to be missing. */
function isAskedFor(node) {
  const { parent } = node;
  const isCompared = /^[=!]==?$/.test(parent.operator) && (isNothing(parent.left) || isNothing(parent.right));
  const isTested =
    parent.test === node || ["!", "typeof"].includes(parent.operator) || parent.type === "LogicalExpression";
  const isKept = parent.init === node && parent.id.binding?.reads.some(isAskedFor);
  return Boolean(isCompared || isTested || isKept || (parent.optional && parent.object === node));
}

/** Visiting an expression gives its node. */
class Uses {
  /** `shared` is what the readers of all files have in common. */
  constructor(shared, source) {
    this.shared = shared;
    this.graph = shared.graph;
    this.source = source;
  }

  visit(node) {
    const seam = seamAt(node, this.shared.globals);
    const value = this[node.type]?.(node) ?? (children(node).forEach((it) => this.visit(it)), this.graph.fresh());
    return seam ? this.answerTo(seam) : value;
  }

  answerTo(seam) {
    const name = seam.match(/[A-Za-z]\w+/g)?.findLast((it) => !/^(val|value|text)$/.test(it));
    const answer = this.graph.add(this.graph.fresh(), "name", name ?? "");
    this.shared.seam(seam, "answers", answer);
    if (/\.((val|text|html)\(\)|value|textContent|innerHTML)$/.test(seam)) this.shared.texts.push(answer);
    return answer;
  }

  /** The node of what is passed for a parameter. */
  parameter(node) {
    return this.graph.of(node, (node.left ?? node.argument ?? node).name?.replace(/^(e|ev|evt)$/, "event"));
  }

  function(node) {
    const { graph } = this;
    for (const parameter of node.params) {
      const given = graph.add(this.parameter(parameter), "hint", UNDEFINED);
      this.shared.types.declare(given, this.source, parameter.left ?? parameter.argument ?? parameter);
      this.assign(parameter.argument ?? parameter, given);
    }
    const result = this.visit(node.body);
    if (node.expression) graph.flow(result, graph.of(node));
    return graph.fresh("function");
  }

  FunctionDeclaration = this.function;
  FunctionExpression = this.function;
  ArrowFunctionExpression = this.function;

  assign(target, value) {
    const { graph } = this;
    switch (target.type) {
      case "AssignmentPattern":
        graph.add(graph.is(value, "null", HINT), "like", this.visit(target.right));
        graph.literals(value, known(target.right) === undefined ? [] : [known(target.right)], "hint");
        return this.assign(target.left, value);
      case "ArrayPattern":
        return target.elements.forEach(
          (part, index) =>
            part &&
            this.assign(part.argument ?? part, part.argument ? value : graph.child(value, "field", index, false)),
        );
      case "ObjectPattern":
        return target.properties.forEach((part) => {
          const isOptional = Boolean(part.value?.left || part.value?.binding?.reads.some(isAskedFor));
          this.assign(part.value ?? part.argument, keyName(part) ? this.read(value, keyName(part), isOptional) : value);
        });
      case "MemberExpression":
        if (keyName(target) === undefined || target.computed) {
          const container = this.visit(target.object);
          graph.add(value, "stored_in", container);
          return void graph.child(container, "item", this.visit(target.property));
        }
        if (target.object.type !== "ThisExpression") graph.is(this.visit(target.object), "map", WEAK);
        return void graph.flow(value, graph.field(keyName(target)));
      default:
        graph.flow(value, this.visit(target));
    }
  }

  VariableDeclarator(node) {
    const loop = node.parent.parent;
    const value = node.init ? this.visit(node.init) : loop.left === node.parent ? this.each(loop) : this.graph.fresh();
    if (node.id.name) this.shared.types.declare(this.visit(node.id), this.source, node.id);
    this.assign(node.id, value);
    return value;
  }

  each(loop) {
    const [all, key] = [this.visit(loop.right), this.graph.fresh("text")];
    if (loop.type === "ForOfStatement") return this.graph.child(all, "element");
    this.graph.child(all, "item", key);
    return key;
  }

  AssignmentExpression(node) {
    const value =
      node.operator === "="
        ? this.visit(node.right)
        : this.arithmetic({ ...node, operator: node.operator.slice(0, -1) });
    if (node.operator === "=") this.assign(node.left, value);
    return value;
  }

  PropertyDefinition(node) {
    return node.value ? this.graph.flow(this.visit(node.value), this.graph.field(keyName(node))) : 0;
  }

  ReturnStatement(node) {
    return node.argument ? this.graph.flow(this.visit(node.argument), this.graph.of(functionOf(node) ?? node)) : 0;
  }

  tested(node) {
    return this.graph.add(this.visit(node), "tested");
  }

  IfStatement(node) {
    const result = this.graph.fresh();
    this.tested(node.test);
    for (const part of [node.consequent, node.alternate]) if (part) this.graph.flow(this.visit(part), result);
    return result;
  }

  ConditionalExpression = this.IfStatement;

  SwitchStatement(node) {
    const subject = this.visit(node.discriminant);
    for (const { test, consequent } of node.cases) {
      if (test) this.compared(node.discriminant, subject, test, this.visit(test));
      consequent.forEach((it) => this.visit(it));
    }
    return 0;
  }

  LogicalExpression(node) {
    const [left, right, result] = [this.tested(node.left), this.visit(node.right), this.graph.fresh()];
    if (node.operator !== "&&" && node.parent.test !== node) {
      this.graph.add(this.graph.is(left, "null", HINT), "like", right);
      this.graph.literals(left, [0, "", false], "hint");
    }
    if (node.operator !== "&&") this.graph.flow(left, result);
    return this.graph.flow(right, result);
  }

  UnaryExpression(node) {
    if (known(node) !== undefined) return this.graph.constant(known(node));
    if (node.operator === "!") return this.tested(node.argument) && this.graph.fresh("bool");
    const operand = this.visit(node.argument);
    if (node.operator === "typeof") return this.graph.is(operand, "any", WEAK);
    return "+-~".includes(node.operator)
      ? library.toNumber(this.graph, operand, node.operator === "+")
      : this.graph.fresh();
  }

  UpdateExpression(node) {
    return this.graph.is(this.visit(node.argument), "int");
  }

  AwaitExpression(node) {
    const [value, callee] = [this.visit(node.argument), node.argument.callee];
    return callee && this.callees(callee).length ? value : library.awaited(this.graph, value);
  }

  ChainExpression(node) {
    return this.visit(node.expression);
  }

  Literal(node) {
    return this.graph.constant(node.value);
  }

  TemplateLiteral(node) {
    node.expressions.forEach((it) => this.graph.add(this.visit(it), "like", this.graph.fresh()));
    return known(node) === undefined ? this.graph.fresh("text") : this.graph.constant(known(node));
  }

  Identifier(node) {
    const isArguments = node.name === "arguments" && !node.binding;
    const variable = this.graph.of(isArguments ? functionOf(node)?.params : (node.binding ?? node.name), node.name);
    return known(node) === undefined ? variable : this.graph.flow(variable, this.graph.constant(known(node)));
  }

  ArrayExpression(node) {
    const result = this.graph.literals(this.graph.fresh("list"), known(node) ? [known(node)] : []);
    for (const item of node.elements.filter(Boolean)) this.graph.add(this.visit(item), "stored_in", result);
    return result;
  }

  SpreadElement(node) {
    const whole = this.visit(node.argument);
    return node.parent.type === "ObjectExpression" ? whole : this.graph.child(whole, "element");
  }

  ObjectExpression(node) {
    const result = this.graph.fresh("map");
    for (const entry of node.properties) {
      const value = this.visit(entry.value ?? entry);
      this.graph.flow(value, !entry.value ? result : this.graph.field(keyName(entry) ?? ""));
    }
    return result;
  }

  read(owner, name, isOptional) {
    const part = this.graph.add(this.graph.add(this.graph.fresh(), "name", name), "hint", UNDEFINED);
    this.graph.reads.push([owner, name, part, isOptional]);
    return part;
  }

  MemberExpression(node) {
    const { graph } = this;
    const [name, owner] = [node.computed ? known(node.property) : keyName(node), this.visit(node.object)];
    if (node.optional) graph.is(owner, "null", HINT);
    if (dotted(node) === "process.argv") return this.shared.seam("argv", "value", library.listOfTexts(graph));
    if (dotted(node.object) === "process.env" && name)
      return this.shared.seam(`env ${name}`, "value", graph.fresh("text", 101));
    if (known(node) !== undefined) return graph.constant(known(node));
    if (name === "length") return graph.is(graph.child(owner, "length"), "int");
    if (typeof name === "number") return graph.child(owner, "field", name, false);
    if (typeof name !== "string") {
      const [key, table] = [this.visit(node.property), held(node.object)];
      graph.literals(key, table.properties?.map(keyName).filter(Boolean) ?? [...(table.elements?.keys() ?? [])]);
      return graph.child(owner, "item", key);
    }
    const part = node.object.type === "ThisExpression" ? graph.fresh() : this.read(owner, name, isAskedFor(node));
    return graph.flow(graph.field(name), part);
  }

  BinaryExpression(node) {
    if (!/^([=!]==?|[<>]=?|in|instanceof)$/.test(node.operator)) return this.arithmetic(node);
    const { graph } = this;
    const [left, right] = [this.visit(node.left), this.visit(node.right)];
    if (node.operator === "instanceof") {
      library.isInstance(graph, left, node.right.name, this.shared.classOf(node.right.name));
    } else if (node.operator === "in") {
      library.hasKey(this, right, node.right, left, node.left);
    } else {
      this.compared(node.left, left, node.right, right);
      this.compared(node.right, right, node.left, left);
      // Such a value is neither less, equal nor more than anything.
      if (/^[<>]/.test(node.operator))
        for (const side of [left, right]) graph.add(graph.is(side, "int", WEAK), "hint", NOT_A_NUMBER);
    }
    return graph.fresh("bool");
  }

  compared(node, value, other, otherValue) {
    if (held(node).operator === "typeof")
      return void this.graph.is(this.visit(held(node).argument), TYPES[known(other)] ?? "any");
    if (held(other).operator === "typeof") return;
    if (isNothing(other)) return void this.graph.is(value, "null", WEAK);
    this.graph.add(value, "like", otherValue);
    if (known(other) !== undefined) this.graph.literals(value, [known(other)]);
  }

  arithmetic(node) {
    const { graph } = this;
    const [left, right, result] = [this.visit(node.left), this.visit(node.right), graph.fresh()];
    const isText = (it) =>
      typeof known(it) === "string" ||
      it.type === "TemplateLiteral" ||
      (it.operator === "+" && it.left && (isText(it.left) || isText(it.right)));
    if (node.operator === "+" && isText(node))
      return graph.is(graph.add(left, "like", graph.add(right, "like", graph.fresh())) && result, "text");
    for (const [side, other, value] of [
      [left, right, known(node.right)],
      [right, left, known(node.left)],
    ]) {
      if (node.operator === "+") graph.add(result, "added_to", graph.add(side, "added_to", other));
      if ("%/".includes(node.operator) && Number.isInteger(value)) graph.literals(side, [value, 2 * value]);
      graph.add(graph.is(side, "int", node.operator === "+" ? HINT : 4), "like", result);
    }
    return node.operator === "+" ? result : graph.is(result, "int", WEAK);
  }

  /** The project's functions that a call may run. */
  callees(callee) {
    const value = held(callee);
    const found =
      isFunction(value) || isClass(value)
        ? [value]
        : value.binding?.first.parent.type.startsWith("Import") || value.type !== "Identifier" || !value.binding
          ? (this.shared.functions.get(lastName(callee)) ?? [])
          : [];
    return found
      .map((it) => (isClass(it) ? it.body.body.find((member) => member.kind === "constructor")?.value : it))
      .filter(Boolean);
  }

  CallExpression(node) {
    const { graph } = this;
    const isIndirect =
      ["call", "apply"].includes(node.callee.object && keyName(node.callee)) &&
      !/\.prototype\./.test(dotted(node.callee));
    const [callee, given] = isIndirect ? [node.callee.object, node.arguments.slice(1)] : [node.callee, node.arguments];
    const args = given.map((it) => this.visit(it));
    const result = library.call(this, node, callee, given, args);
    for (const code of this.callees(callee)) {
      code.params.forEach(
        (it, index) =>
          index < args.length &&
          (it.argument
            ? graph.add(args[index], "stored_in", this.parameter(it))
            : graph.flow(args[index], this.parameter(it))),
      );
      graph.flow(graph.of(code), result);
    }
    const made = node.type === "NewExpression" && this.shared.classOf(lastName(callee));
    return made ? graph.add(result, "class", made) : result;
  }

  NewExpression = this.CallExpression;
}

module.exports = { Uses, isAskedFor };
