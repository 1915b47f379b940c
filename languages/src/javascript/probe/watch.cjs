// Stands in for an assertion of equality in a failed test. It logs what the test sees, and lets it go on.
"use strict";

const fs = require("node:fs");

const { lines, ofData } = require("./layout.cjs");
const { isPlain } = require("./observe.cjs");
const { literal } = require("./support.cjs");

module.exports = (log, number, actual, expected) => {
  const isChanged = isPlain(actual) && isPlain(expected) && literal(actual) !== literal(expected);
  fs.appendFileSync(log, `${JSON.stringify([number, isChanged ? lines(ofData(actual), "").join("\n") : null])}\n`);
};
