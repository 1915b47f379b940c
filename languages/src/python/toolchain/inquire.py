"""Prints this interpreter's version, its path, and whether it has pytest.

Run with -S. Any Python can parse this, so that one that is too old can say so.
"""

import sys

del sys.path[0]  # The project's folder, whose modules could stand in for those below.

import os  # noqa: E402
import site  # noqa: E402

# The search path is wanted, but not the code that start-up hooks would run.
for hook in ("addpackage", "execsitecustomize", "execusercustomize"):
    setattr(site, hook, lambda *_: None)
site.main()

has_pytest = any(os.path.exists(os.path.join(folder, name)) for folder in sys.path for name in ("pytest", "pytest.py"))
for fact in (sys.version_info[0], sys.version_info[1], has_pytest, sys.executable):
    print(fact)
