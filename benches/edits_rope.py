"""Does with rope, in the current folder, what `refactor apply` does with the same arguments."""

from __future__ import annotations

import re
import sys
from importlib import import_module
from typing import Any

REFUSED = 6
# A literal, or a dotted name.
TOKEN = re.compile(r"""[a-zA-Z]{0,2}("{3}|'{3}|"|')(?:\\.|[^\\])*?\1|[\w.]+""")


def changes(project: Any, edit: str, place: str, name: str) -> Any:
    path, *numbers = place.split(":")
    file = project.get_file(path)
    lines = file.read().split("\n")

    def start_of(line: int) -> int:
        return sum(len(each) + 1 for each in lines[: line - 1])

    extract = import_module("rope.refactor.extract")
    if edit == "extract":
        first, last = map(int, numbers[0].split("-"))
        return extract.ExtractMethod(project, file, start_of(first), start_of(last + 1) - 1).get_changes(name)
    start = start_of(int(numbers[0])) + int(numbers[1]) - 1
    if edit == "rename":
        rename = import_module("rope.refactor.rename").Rename(project, file, start)
        return rename.get_changes(name, in_hierarchy=True)
    token = TOKEN.match(file.read(), start)
    end = token.end() if token else start
    if edit == "constant":
        return extract.ExtractVariable(project, file, start, end).get_changes(name, global_=True)
    parameter = import_module("rope.refactor.introduce_parameter").IntroduceParameter(project, file, end - 1)
    return parameter.get_changes(name)


def main() -> None:
    project = import_module("rope.base.project").Project(".", ropefolder=None)
    try:
        project.do(changes(project, *sys.argv[1:]))
    except import_module("rope.base.exceptions").RopeError as refusal:
        print(refusal)
        sys.exit(REFUSED)


if __name__ == "__main__":
    main()
