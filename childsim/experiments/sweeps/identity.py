"""What the numbers depend on besides the scenario: the installed code, and the user's own."""

import hashlib
import pickle
import sys
from functools import cached_property, partial
from importlib.metadata import version
from pathlib import Path
from types import CodeType, FunctionType, MemberDescriptorType, ModuleType
from typing import Any

import childsim
from childsim.learning.inspection import instructions, outside_values
from childsim.learning.rule import Rule
from childsim.scenario.planner import Planner

LIBRARIES = sys.stdlib_module_names | {"childsim", "numba", "numpy", "pandas", "scipy"}
LOOKUPS = ("LOAD_ATTR", "LOAD_METHOD", "IMPORT_FROM")


def _code_digest() -> str:
    package, digest = Path(childsim.__file__).parent, hashlib.sha256()
    for part in ("learning", "phenomena", "scenario", "engine", "model", "experiments"):
        for path in sorted((package / part).rglob("[a-z_]*.py"), key=Path.as_posix):
            digest.update(path.read_text("utf-8").encode())
    return digest.hexdigest()[:12]


# Read at import, so that it describes the code that is running, whatever is installed later.
INSTALLED = {
    "childsim": childsim.__version__,
    "childsim's code": _code_digest(),
    "Python": "{}.{}".format(*sys.version_info),
} | {name: version(name) for name in ("numba", "numpy", "scipy")}


class OwnCode:
    """Follows users' rules to all that they read, so that an edit to any of it shows.

    Unlike the compiler's fingerprint, it covers measures, and rules that can't be compiled.
    """

    def __init__(self, planner: Planner) -> None:
        self.modules: set[ModuleType] = set()  # the user's own, which a worker can't import
        self.digests: dict[str, str] = {}
        for rule in (theory.rule for mix in planner.mixes for theory, _, _ in mix):
            if rule.name not in planner.catalogue.built_in:
                self._seen: list[Any] = []
                parts = repr(self._parts(rule, ()))
                self.digests[rule.name] = hashlib.sha256(parts.encode()).hexdigest()

    def _parts(self, value: Any, attributes: tuple[str, ...]) -> Any:
        """`attributes` are the names that the code in hand may look up in a module."""
        value = getattr(value, "py_func", value)  # decorated for numba
        if value is None or isinstance(value, int | float | str | bytes):
            return value
        if isinstance(value, set | frozenset):
            value = sorted(value, key=repr)
        if isinstance(value, tuple):
            return [self._parts(each, attributes) for each in value]
        for place, (earlier, names) in enumerate(self._seen):
            if earlier is value and names == attributes:
                return "seen", place
        self._seen.append((value, attributes))
        return self._parts(self._contents(value, attributes), attributes)

    def _contents(self, value: Any, attributes: tuple[str, ...]) -> Any:
        if isinstance(value, list | dict):
            return tuple(value.items() if isinstance(value, dict) else value)
        if isinstance(value, Rule):
            return value.update, value.prepare, value.measures, value.speaks
        if isinstance(value, CodeType):
            return value.co_code, value.co_consts, value.co_names, value.co_varnames
        if isinstance(value, partial):
            return value.func, value.args, value.keywords
        if isinstance(value, FunctionType):
            return self._function(value)
        if isinstance(value, ModuleType):
            own = vars(value) if self._is_own(value.__name__) else {}
            return value.__name__, tuple((name, own[name]) for name in attributes if name in own)
        kind = value if isinstance(value, type) else type(value)
        if self._is_own(kind.__module__):
            return _members(value, kind)
        if isinstance(value, property | cached_property):
            return value.fget if isinstance(value, property) else value.func
        if hasattr(value, "__func__") or hasattr(value, "__wrapped__"):  # a method, or cached
            inner = getattr(value, "__func__", None) or value.__wrapped__
            return inner, getattr(getattr(value, "__self__", None), "__dict__", None)
        try:
            return pickle.dumps(value)
        except Exception:  # pickle fails in many ways; a lock or a file holds no numbers anyway
            return kind.__name__

    def _function(self, function: FunctionType) -> str:
        if not self._is_own(function.__module__):
            cells = tuple(cell.cell_contents for cell in function.__closure__ or ())
            return repr((function.__qualname__, self._parts(cells, ())))
        steps = list(instructions(function.__code__))
        names = tuple(each.argval for each in steps if each.opname in LOOKUPS)
        imports = [sys.modules.get(each.argval) for each in steps if each.opname == "IMPORT_NAME"]
        defaults = function.__defaults__, function.__kwdefaults__
        reads = function.__code__, defaults, imports, outside_values(function)
        return repr(self._parts(reads, names))

    def _is_own(self, name: str | None) -> bool:
        if str(name).partition(".")[0] in LIBRARIES:
            return False
        if name in sys.modules:
            self.modules.add(sys.modules[name])
        return True


def _members(value: Any, kind: type) -> dict[str, Any]:
    """Of an object or a class of the user's own, without what Python adds, such as line numbers."""
    return {
        name: getattr(value, name, None) if isinstance(member, MemberDescriptorType) else member
        for owner in (*reversed(kind.__mro__[:-1]), value)
        for name, member in getattr(owner, "__dict__", {}).items()
        if not name.startswith("__") or isinstance(member, FunctionType)
    }
