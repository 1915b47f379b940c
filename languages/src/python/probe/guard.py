"""Stops an outside effect that has no stub. The sandbox would too, but a test written from that case would not."""

from __future__ import annotations

import os
import sys
from types import FrameType
from typing import Any, Callable

_EFFECTS = frozenset(
    "os.remove os.rename os.mkdir os.rmdir os.chdir os.chmod os.chown os.link os.symlink os.truncate os.utime os.kill "
    "os.killpg os.system os.exec os.fork os.forkpty os.posix_spawn os.spawn subprocess.Popen sqlite3.connect "
    "shutil.rmtree socket.__new__ socket.getaddrinfo socket.gethostbyname socket.gethostbyaddr open".split()
)
_WRITING = os.O_WRONLY | os.O_RDWR

# The effects of the case that is running, each with where the project asked for it.
escapes: list[str] = []


class Escaped(BaseException):
    pass


def install(is_own: Callable[[str], bool]) -> None:
    def hook(event: str, args: tuple[Any, ...]) -> None:
        if event not in _EFFECTS:
            return
        if event == "open" and (not (args[2] or 0) & _WRITING or isinstance(args[0], int) or args[0] == os.devnull):
            return
        frame: FrameType | None = sys._getframe(1)
        while frame and not is_own(frame.f_code.co_filename):
            # A library may look around while it is imported, and asyncio talks to itself through a socket pair.
            if frame.f_code.co_name in ("<module>", "socketpair"):
                return
            frame = frame.f_back
        if frame:
            effect = "writes a file" if event == "open" else f"reaches `{event.replace('.__new__', '')}`"
            escapes.append(f"{os.path.relpath(frame.f_code.co_filename)}:{frame.f_lineno} {effect}, which has no stub")
            raise Escaped

    sys.addaudithook(hook)
