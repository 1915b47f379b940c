"""Runs the unittest files named on the command line.

`python -m unittest` would import them by name, and find the standard library's `test` package, or an installed
`tests`, before a plain folder of that name.
"""

import importlib.util
import sys
import unittest
from pathlib import Path


def load(path: Path) -> unittest.TestSuite:
    spec = importlib.util.spec_from_file_location(path.stem, path)
    if spec is None or spec.loader is None:
        sys.exit(f"{path} is not a Python file")
    module = sys.modules[path.stem] = importlib.util.module_from_spec(spec)
    sys.path.append(str(path.parent))
    spec.loader.exec_module(module)
    return unittest.defaultTestLoader.loadTestsFromModule(module)


suite = unittest.TestSuite(load(Path(path).absolute()) for path in sys.argv[1:])
sys.exit(not unittest.TextTestRunner().run(suite).wasSuccessful())
