"""Reads groups of versions of a function `f`, and fails if one does anything else than the first of its group."""

import contextlib
import random
import sys
import warnings

RUNS = 25
MOST_EVENTS = 60


def trace(code, seed):
    dice, events, closures = random.Random(seed), [], []

    def note(value):
        events.append(value)
        if len(events) > MOST_EVENTS:
            raise KeyboardInterrupt
        for closure in closures:
            with contextlib.suppress(NameError):
                events.append(isinstance(seen := closure(), int) and seen)
        if dice.random() < 0.06:
            raise OSError
        return value

    @contextlib.contextmanager
    def guard():
        note(0)
        with contextlib.suppress(OSError):
            yield 1

    names = {"note": note, "guard": guard, "later": closures.append, "g": 5}
    names.update(tick=lambda: note(dice.randrange(9)), flip=lambda: note(dice.random() < 0.55))
    exec(code, names)
    try:
        result = names["f"](1, 2)
        if hasattr(result, "send"):
            events.append(next(result))
            while True:
                events.append(result.throw(OSError) if dice.random() < 0.1 else result.send(4))
    except StopIteration as stop:
        result = stop.value
    except (OSError, NameError, KeyboardInterrupt) as error:
        result = type(error)
    return events, result, names["g"]


def traces(text):
    code = compile(text, "a.py", "exec")
    return [trace(code, seed) for seed in range(RUNS)]


warnings.simplefilter("ignore")
for group in sys.stdin.read().split("\0")[:-1]:
    old, *versions = group.split("\x01")
    expected = traces(old)
    for new in versions:
        try:
            wrong = [pair for pair in zip(expected, traces(new)) if pair[0] != pair[1]]
        except SyntaxError as error:
            wrong = [error]
        if wrong:
            sys.exit(f"{old}\nbecame\n\n{new}\n{wrong[0]}")
