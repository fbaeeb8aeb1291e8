"""What a user's coder depends on besides the utterance, and whether coding changes any of it."""

import uuid
from types import BuiltinFunctionType, FunctionType, GeneratorType, ModuleType
from typing import Any

from childsim.corpus.coding.one_file import Job
from childsim.corpus.english.lexicon import words
from childsim.learning.inspection import digest, functions, instructions, is_own, walk

# Their functions give the same answer every time, and read no file, clock or variable.
_PURE = words("""
    builtins re math string operator itertools functools collections unicodedata difflib typing
    dataclasses reprlib enum abc types _operator _abc _thread childsim
""")
_IMPURE_BUILTINS = ("open", "input", "print", "eval", "exec", "__import__", "globals", "vars")


def fingerprint(job: Job) -> str:
    """Changes with the options, the coders' code, and every value that the code reads."""
    try:
        return digest(_described(job))
    except RecursionError:  # too deep to follow, so never the same twice
        return uuid.uuid4().hex


def is_self_contained(job: Job) -> bool:
    """Whether the fingerprint covers all that the coders depend on. In doubt, it does not."""
    try:
        return all(_is_covered(piece.value) for piece in walk(_described(job)))
    except RecursionError:
        return False


def has_own_code(job: Job) -> bool:
    return any(is_own(function.__module__) for function in functions(_described(job)))


def _described(job: Job) -> object:
    return job._replace(coders=()), [(repr(type(each)), each, vars(each)) for each in job.coders]


def _is_covered(value: Any) -> bool:
    if isinstance(value, ModuleType):
        return _is_pure(value.__name__)
    if isinstance(value, FunctionType) and is_own(value.__module__):
        steps = [(step.opname, step.argval) for step in instructions(value.__code__)]
        return (
            all(_is_pure(name) for action, name in steps if action == "IMPORT_NAME")
            and not any(("LOAD_GLOBAL", name) in steps for name in _IMPURE_BUILTINS)
            and all(name.startswith("__") for name in vars(value))
        )
    is_named = isinstance(value, type | FunctionType | BuiltinFunctionType)
    home = value.__module__ if is_named else type(value).__module__
    if home and is_own(home):  # of a list or a text, only the contents are followed
        return not isinstance(value, tuple | list | set | frozenset | dict | str | int | float)
    if isinstance(value, BuiltinFunctionType):
        return value.__name__ not in _IMPURE_BUILTINS and (
            _is_pure(home) if home else _is_covered(value.__self__)
        )
    return _is_pure(home) and not isinstance(value, GeneratorType)


def _is_pure(module: str) -> bool:
    return module.partition(".")[0] in _PURE
