"""Texts that a regular expression is likely to match."""

from __future__ import annotations

import importlib
import random
import re
from typing import Any

_parser = getattr(re, "_parser", None) or importlib.import_module("sre_parse")
_CATEGORIES = {
    "DIGIT": "0123459",
    "NOT_DIGIT": "ab",
    "SPACE": " ",
    "NOT_SPACE": "ab1",
    "WORD": "abc1",
    "NOT_WORD": "- ",
}
_SAMPLES = 24


def samples(pattern: Any, flags: int = 0) -> list[str]:
    try:
        tree = _parser.parse(pattern, flags) if isinstance(pattern, str) else []
    except (re.error, RecursionError, OverflowError):
        return []
    chance = random.Random(1)
    return list(dict.fromkeys(_sample(tree, chance)[:200] for _ in range(_SAMPLES)))


def _sample(tree: Any, chance: random.Random) -> str:
    return "".join(_piece(str(operation), content, chance) for operation, content in tree)


def _piece(operation: str, content: Any, chance: random.Random) -> str:
    if operation == "LITERAL":
        return chr(content)
    if operation in ("ANY", "NOT_LITERAL"):
        return chance.choice("abx")
    if operation == "RANGE":
        return chr(chance.randint(content[0], min(content[1], content[0] + 25)))
    if operation == "CATEGORY":
        return chance.choice(_CATEGORIES.get(str(content)[len("CATEGORY_") :], "a"))
    if operation == "IN":
        return chance.choice("abx") if str(content[0][0]) == "NEGATE" else _sample([chance.choice(content)], chance)
    if operation == "BRANCH":
        return _sample(chance.choice(content[1]), chance)
    if operation == "SUBPATTERN":
        return _sample(content[3], chance)
    if operation.endswith("REPEAT"):
        least, most, inner = content
        return "".join(_sample(inner, chance) for _ in range(min(chance.randint(least, min(most, least + 2)), 64)))
    return ""
