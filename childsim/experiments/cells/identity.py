"""What the numbers depend on besides the scenario: the installed code, and the user's own."""

import hashlib
import sys
from importlib.metadata import version
from pathlib import Path
from types import ModuleType
from typing import Any

import childsim
from childsim.learning.inspection import digest, functions, is_own, walk
from childsim.phenomena import BUILT_IN
from childsim.scenario.planner import Planner


def _code_digest() -> str:
    package, code = Path(childsim.__file__).parent, hashlib.sha256()
    for part in ("learning", "phenomena", "scenario", "engine", "model", "experiments"):
        for path in sorted((package / part).rglob("[a-z_]*.py"), key=Path.as_posix):
            code.update(path.read_text("utf-8").encode())
    return code.hexdigest()[:12]


# Read at import, so that it describes the code that is running, whatever is installed later.
INSTALLED = {
    "childsim": childsim.__version__,
    "childsim's code": _code_digest(),
    "Python": "{}.{}".format(*sys.version_info),
} | {name: version(name) for name in ("numba", "numpy", "scipy")}


def rule_digests(planner: Planner) -> dict[str, str]:
    """Of a user's rules and phenomenon, with all that they read."""
    return {each.name: digest(each) for each in _own(planner)}


def own_modules(planner: Planner) -> set[ModuleType]:
    """The user's modules that those need, and that a worker can't import."""
    values = (piece.value for piece in walk(_own(planner)))
    names = {
        v.__name__ if isinstance(v, ModuleType) else getattr(v, "__module__", "") for v in values
    }
    return {sys.modules[name] for name in names if is_own(name) and name in sys.modules}


def _own(planner: Planner) -> list[Any]:
    phenomenon = planner.given_phenomenon
    if phenomenon.name not in BUILT_IN and any(is_own(f.__module__) for f in functions(phenomenon)):
        return [*planner.own_rules, phenomenon]
    return planner.own_rules
