// Runs test files alone, whatever the project has configured for its own suite. Arguments: a framework, then the files.
"use strict";

const { spawnSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");

const [framework, ...files] = process.argv.slice(1);

/** The script behind the framework's command. */
function program() {
  const manifest = path.resolve("node_modules", framework, "package.json");
  if (!fs.existsSync(manifest)) {
    console.log(`Not installed in this project: ${framework}`);
    process.exit(1);
  }
  const { bin } = JSON.parse(fs.readFileSync(manifest, "utf8"));
  return path.resolve(manifest, "..", bin[framework] ?? bin);
}

function jest() {
  // The helpers compile TypeScript with the project's own compiler. Babel follows the project's settings, if it has any.
  const support = files.map((file) => path.resolve(file, "../characterisation-support.cjs")).find(fs.existsSync);
  const hasBabel = fs.readdirSync(".").some((name) => /^(\.babelrc|babel\.config\.)/.test(name));
  const transform = { ...(support && { "\\.[cm]?tsx?$": support }), ...(hasBabel && { "\\.jsx?$": "babel-jest" }) };
  const config = {
    rootDir: process.cwd(),
    testRegex: ".",
    testEnvironment: "node",
    moduleNameMapper: { "^(\\.\\.?/.*)\\.js$": ["$1.js", "$1.ts"] },
    transform,
  };
  const flags = ["--config", JSON.stringify(config), "--runInBand", "--no-watchman", "--silent", "--runTestsByPath"];
  return ["--experimental-vm-modules", program(), ...flags, ...files];
}

/** A file of node:test runs by itself, which saves a process. */
function commands() {
  if (framework === "node:test") return files.map((file) => ["--test-reporter=tap", file]);
  return [framework === "jest" ? jest() : [program(), "--no-config", "--no-package", "--exit", ...files]];
}

for (const args of commands()) {
  const { status } = spawnSync(process.execPath, ["--no-warnings", ...args], { stdio: "inherit" });
  if (status !== 0) process.exitCode = 1;
}
