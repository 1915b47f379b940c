"""What instrumented code calls as it runs. The names are put among the builtins, so no module's globals change."""

from __future__ import annotations

import builtins
import operator
import sys
from collections import defaultdict
from typing import Any, Callable

HITS, TICK, COMPARE, TESTED, MUTANT = "_probe_hits", "_probe_tick", "_probe_compare", "_probe_tested", "_probe_mutant"
CAUGHT, SORTING = "_probe_caught", "_probe_sorting"
OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "Eq": operator.eq,
    "NotEq": operator.ne,
    "Lt": operator.lt,
    "LtE": operator.le,
    "Gt": operator.gt,
    "GtE": operator.ge,
    "Is": operator.is_,
    "IsNot": operator.is_not,
    "In": lambda item, items: item in items,
    "NotIn": lambda item, items: item not in items,
}
_MOST_OPERANDS_A_SITE = 4
_NUMBERS = (int, float)

hits: defaultdict[int, int] = defaultdict(int)
operands: list[tuple[Any, Any]] | None = None
fuel = 0


class OutOfFuel(BaseException):
    """Ends a case after a counted number of loop turns and calls."""


def tick() -> bool:
    global fuel
    fuel -= 1
    if fuel < 0:
        raise OutOfFuel
    return True


def compare(site: int, name: str, left: Any, right: Any) -> Any:
    """Its sites are: false, true, then how far apart two numbers were: below, -1, equal, +1, above."""
    outcome = OPERATORS[name](left, right)
    if type(outcome) is bool:
        hits[site + outcome] += 1
        if type(left) in _NUMBERS and type(right) in _NUMBERS:
            side = (
                4 if left == right else 5 if left == right + 1 else 3 if left == right - 1 else 6 if left > right else 2
            )
            hits[site + side] = 1
        if operands is not None and hits[site + outcome] <= _MOST_OPERANDS_A_SITE:
            if name.endswith("In") and type(right) in (list, tuple, dict, str):
                operands.extend((left, member) for member in list(right)[:12])
            operands.append((left, right))
    return outcome


def tested(site: int, value: Any) -> Any:
    """Notes the truth of an operand of `and` or `or`, without running a `__bool__` of the project's a second time."""
    if type(value) is bool:
        hits[site + value] += 1
        return value
    own_truth = getattr(type(value), "__bool__", None) or getattr(type(value), "__len__", None)
    if hasattr(own_truth, "__code__"):
        hits[site] = hits[site + 1] = 1
    else:
        hits[site + bool(value)] += 1
    return value


def caught(site: int, kind: Any) -> None:
    if isinstance(sys.exc_info()[1], kind):
        hits[site] += 1


def sorting(site: int, function: Any) -> Any:
    """`sorted`, noting when it has something to do."""

    def noting(values: Any, **options: Any) -> Any:
        items = list(values)
        result = sorted(items, **options)
        if any(map(operator.is_not, items, result)):
            hits[site] += 1
        return result

    return noting if function is sorted else function


def switch_on(mutant: int | None) -> None:
    setattr(builtins, MUTANT, -1 if mutant is None else mutant)


vars(builtins).update(
    {HITS: hits, TICK: tick, COMPARE: compare, TESTED: tested, CAUGHT: caught, SORTING: sorting, MUTANT: -1}
)
