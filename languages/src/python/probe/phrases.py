"""A condition in a few words, for the name of a test."""

from __future__ import annotations

import ast
import unicodedata

from .source import key_of

_SIGNS = {"/": "slash", "\\": "backslash", "\n": "newline", "\t": "tab", "-": "minus", ".": "dot"}
_RELATIONS = {
    "Eq": ("is", "is not"),
    "NotEq": ("is not", "is"),
    "Is": ("is", "is not"),
    "IsNot": ("is not", "is"),
    "Lt": ("below", "at least"),
    "LtE": ("at most", "above"),
    "Gt": ("above", "at most"),
    "GtE": ("at least", "below"),
    "In": ("in", "not in"),
    "NotIn": ("not in", "in"),
}


def phrase(test: ast.expr, holds: bool) -> str:
    if isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
        return phrase(test.operand, not holds)
    if isinstance(test, ast.BoolOp):
        return phrase(test.values[-1], holds) if holds == isinstance(test.op, ast.And) else ""
    if isinstance(test, ast.Compare):
        left, right = noun(test.left), noun(test.comparators[0])
        relation = _RELATIONS[type(test.ops[0]).__name__][not holds]
        return f"{left} {relation} {right}" if left and right else ""
    subject = noun(test)
    return subject if holds or not subject else f"not {subject}"


def noun(node: ast.expr) -> str:
    """What an expression is about."""
    if isinstance(node, ast.Constant):
        return _literal(str(node.value))
    if isinstance(node, (ast.Name, ast.Attribute)):
        return " ".join(_words(node.id if isinstance(node, ast.Name) else node.attr))
    if isinstance(node, ast.Subscript):
        key = key_of(node)
        return noun(key if isinstance(key, ast.Constant) and isinstance(key.value, str) else node.value)
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        return f"minus {noun(node.operand)}"
    if isinstance(node, ast.Call):
        name, args = noun(node.func), [noun(arg) for arg in node.args]
        if name == "isinstance" and len(args) == 2:
            return f"{args[0]} is {args[1]}" if args[1] else ""
        if name in ("len", "get", "sorted", "reversed", "enumerate", "list", "range", "zip") and args:
            return f"{args[0]} length" if name == "len" else args[0]
        return (
            noun(node.func.value)
            if name in ("items", "values", "keys") and isinstance(node.func, ast.Attribute)
            else name
        )
    return ""


def _literal(text: str) -> str:
    words = _words(text)[:2]
    if not words and len(text) == 1:
        words = _words(_SIGNS.get(text) or unicodedata.name(text, "").lower())
    return " ".join(words) if text else "empty"


def _words(text: str) -> list[str]:
    return "".join(letter if letter.isalnum() and letter.isascii() else " " for letter in text).split()
