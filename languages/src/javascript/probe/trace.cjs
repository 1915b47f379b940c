// What instrumented code calls as it runs, through the global `$_`.
"use strict";

const MOST_OPERANDS_A_SITE = 4;
const OUT_OF_FUEL = Object.freeze({ name: "OutOfFuel" });

const SIGNS = "== === + < > - != !== <= >= * / % in instanceof ** << >> >>> & | ^".split(" ");
// A switch, since that is faster than a look-up in a table of functions.
const cases = SIGNS.map((sign) => `case "${sign}": return a ${sign} b;`);
const operate = new Function("sign", "a", "b", `switch (sign) { ${cases.join("")} }`);

const pairs = (text) => Object.fromEntries(text.split(" ").map((pair) => pair.split(":")));
/** What a mutant has in the place of each operator. */
const SWAPS = pairs(
  "==:!= !=:== ===:!== !==:=== <:<= <=:< >:>= >=:> +:- -:+ *:/ /:* %:/ **:* <<:>> >>:<< >>>:<< &:| |:& ^:& &&:|| ||:&& ??:&&",
);

const trace = {
  /** How often each site ran, and those that did. */
  counts: new Uint32Array(),
  met: [],
  /** @type {unknown[][] | null} */
  operands: null,
  fuel: 0,
  mutant: -1,
  /** The last operand of logic, the subject of the last switch, and all that the code has thrown itself. */
  held: undefined,
  subject: undefined,
  thrown: new Set(),

  hit(site) {
    if (trace.counts[site]++ === 0) trace.met.push(site);
  },

  hits: () => trace.met.map((site) => [site, trace.counts[site]]),

  forget(isKept = (_) => false) {
    for (const site of trace.met) if (!isKept(site)) trace.counts[site] = 0;
    trace.met = trace.met.filter(isKept);
  },

  tick() {
    if (--trace.fuel < 0) throw OUT_OF_FUEL;
  },

  /** Its sites are false, then true. */
  test(site, value) {
    trace.hit(value ? site + 1 : site);
    return value;
  },

  present(site, value) {
    trace.test(site, value !== undefined && value !== null);
    return value;
  },

  /** Its sites are false, true, then how far apart two numbers were: below, -1, equal, +1, above. */
  compare(site, sign, mutant, left, right) {
    const outcome = operate(trace.mutant === mutant ? SWAPS[sign] : sign, left, right);
    trace.test(site, outcome);
    if (typeof left === "number" && typeof right === "number") {
      const gap = left - right;
      const side = site + (Math.abs(gap) === 1 || gap === 0 ? 4 + gap : gap > 0 ? 6 : 2);
      if (!trace.counts[side]) trace.hit(side);
    }
    if (trace.operands && trace.counts[site + Number(outcome)] <= MOST_OPERANDS_A_SITE)
      trace.operands.push([left, right]);
    return outcome;
  },

  arm(site, value) {
    if (value === trace.subject) trace.hit(site);
    else trace.operands?.push([trace.subject, value]);
    return value;
  },

  operate: (sign, mutant, left, right) => operate(trace.mutant === mutant ? SWAPS[sign] : sign, left, right),

  /** Whether the right side is needed. If not, the result is `held`. */
  goesOn(sign, mutant, left) {
    const actual = trace.mutant === mutant ? SWAPS[sign] : sign;
    trace.held = left;
    return actual === "&&" ? left : actual === "||" ? !left : left === undefined || left === null;
  },

  negate: (mutant, value) => (trace.mutant === mutant ? !value : value),
  drop: (mutant, value) => (trace.mutant === mutant ? undefined : value),

  throwing(error) {
    trace.thrown.add(error);
    return error;
  },
};

Object.defineProperty(globalThis, "$_", { value: trace });

module.exports = { OUT_OF_FUEL, SWAPS, trace };
