// Texts that a regular expression matches.
"use strict";

const LETTERS = [..."abdsxZ170 -_.,:/@#%$+='\"\n"];
const TRIES = 60;
const MOST = 24;
const TOKEN =
  /\\(?:x[\da-f]{2}|u[\da-f]{4}|[^])|\[(?:\\[^]|[^\]])*\]|\((?:\?(?:<?[=!]|<\w+>|:))?|\{\d+,?\d*\}\??|[*+?]\??|[^]/gi;
const known = new Map();

/** The same every time. It takes a random way through the pattern, and keeps what really matches. */
function samples(pattern) {
  if (!(pattern instanceof RegExp)) return [];
  if (!known.has(pattern)) {
    let seed = 1;
    const below = (count) => ((seed = (Math.imul(seed, 1103515245) + 12345) >>> 0) >>> 12) % count;
    const texts = Array.from({ length: TRIES }, () => alternatives(pattern.source.match(TOKEN) ?? [], below));
    if (pattern.ignoreCase) texts.push(...texts.slice(0, 6).map((text) => text.toUpperCase()));
    const matches = (text) => text && new RegExp(pattern.source, pattern.flags).test(text);
    const all = [...new Set(texts)].filter(matches).sort((one, other) => one.length - other.length);
    // Only the longer ones have the optional parts.
    const step = Math.ceil(all.length / MOST);
    known.set(
      pattern,
      all.filter((_, index) => index % step === 0),
    );
  }
  return known.get(pattern);
}

/** Uses up the tokens as far as the end of their group. */
function alternatives(tokens, below) {
  const options = [""];
  for (let token = tokens.shift(); token !== undefined && token !== ")"; token = tokens.shift()) {
    if (token === "|") {
      options.push("");
      continue;
    }
    const piece = token[0] === "(" ? alternatives(tokens, below) : letter(token, below);
    const times = /^(?:[*+?]|\{(\d+))/.exec(tokens[0] ?? "");
    const count = !times
      ? 1
      : times[1]
        ? Math.min(Number(times[1]), 40)
        : { "*": below(3), "+": 1 + below(2), "?": below(2) }[times[0]];
    if (times) tokens.shift();
    if (!/^\(\?<?[=!]/.test(token)) options[options.length - 1] += piece.repeat(count);
  }
  return options[below(options.length)];
}

function letter(token, below) {
  if (/^([$^]|\\[bB1-9])$/.test(token)) return "";
  if (token.length === 1 && token !== ".") return token;
  const coded = Array.from(token.matchAll(/\\(?:x|u)([\da-f]{2,4})/gi), (it) =>
    String.fromCharCode(parseInt(it[1], 16)),
  );
  const fitting = [...new Set([...token, ...coded, ...LETTERS])].filter((it) => new RegExp(token).test(it));
  return fitting[below(fitting.length || 1)] ?? "";
}

module.exports = { samples };
