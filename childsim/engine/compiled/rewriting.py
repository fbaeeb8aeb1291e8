"""Rewrites one function, as numba has read it, to do what Python does, or refuses it by line."""

import inspect
import math
import operator
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

import numpy as np
from numba.core import analysis, ir, ir_utils

from childsim.engine.compiled import containers
from childsim.engine.compiled.arithmetic import (
    IDENTITY,
    OPERATIONS,
    is_float,
    left_to_python,
    operation,
)
from childsim.engine.compiled.library import COMPENSATED, LIBRARY
from childsim.learning.inspection import is_library, walk

LOOPING = (len, enumerate, zip)  # numba's own do as Python's do


class Refusal(Exception):
    """Its message is a line of the rule, and why that can't be compiled."""


class Rewriting:
    """numba has split the function into statements of one operation each."""

    def __init__(self, function: Any, translator: Any) -> None:
        self.function, self.translator = function, translator
        self.definitions = ir_utils.build_definitions(function.blocks)
        self.known: dict[str, Any] = {}  # the variables that hold a function or a module
        self.texts: dict[str, str] = {}  # and those that hold a fixed text
        self.body: list[Any] = []

    def run(self) -> None:
        blocks = self.function.blocks
        graph = analysis.compute_cfg_from_blocks(blocks)
        # Python raises on reading a variable that no branch has set, where numba would read 0.
        # So such a variable has a flag, 0 until it is set, and each reading divides by the flag.
        flags = {name: f"${name}.set" for name in _maybe_unset(blocks, graph)}
        for label in graph.topo_order():
            block, self.body = blocks[label], []
            self.scope, self.place = block.scope, block.loc
            for flag in flags.values() if label == min(blocks) else ():
                self.hold(ir.Const(0, self.place), flag)
            for statement in block.body:
                self.place = statement.loc
                written = statement.target if isinstance(statement, ir.Assign) else None
                for each in statement.list_vars():
                    if each.name in flags and each is not written:
                        flag = self.scope.get_exact(flags[each.name])
                        self.hold(self.apply(operator.floordiv, [flag, flag]))
                self.statement(statement)
                if written and written.name in flags:
                    self.hold(ir.Const(1, self.place), flags[written.name])
            block.body = self.body
        self.function._definitions = ir_utils.build_definitions(blocks)

    def statement(self, statement: Any) -> None:
        if isinstance(statement, ir.Assign):
            statement.value = self.value(statement.value, statement.target)
        elif isinstance(statement, ir.SetItem):
            statement.target, statement.index = self.indexing(statement.target, statement.index)
        elif not isinstance(statement, ir.Branch | ir.Jump | ir.Return | ir.Del | ir.PopBlock):
            raise self.refusal("it raises, catches, or changes something outside the rule")
        self.body.append(statement)

    def value(self, value: Any, target: Any) -> Any:
        if isinstance(value, ir.Const | ir.Global | ir.FreeVar):
            return self.outside(getattr(value, "name", repr(value.value)), value.value, target)
        if isinstance(value, ir.Var) and value.name in self.known:
            return self.outside(value.name, self.known[value.name], target)
        if not isinstance(value, ir.Expr):
            return value
        if value.op == "getattr" and value.value.name in self.known:
            found = getattr(self.known[value.value.name], value.attr, ir.UNDEFINED)
            return self.outside(value.attr, found, target)
        if value.op == "getattr":
            check = containers.items if value.attr == "shape" else containers.record
            value.value = self.held(check, value.value)
        elif value.op in ("binop", "inplace_binop"):
            function = value.fn if value.op == "binop" else value.immutable_fn
            return self.apply(function, [value.lhs, value.rhs])
        elif value.op == "unary":
            return self.apply(value.fn, [value.value])
        elif value.op == "build_list" or (value.op == "build_set" and self.differ(value.items)):
            return ir.Expr.build_tuple(value.items, self.place)
        elif value.op == "getiter":
            value.value = self.held(containers.items, value.value)
        elif value.op == "getitem":
            found = ir.Expr.getitem(*self.indexing(value.value, value.index), self.place)
            return self.call(containers.relabelled, value.value, value.index, self.hold(found))
        elif value.op == "call":
            return self.called(value)
        elif value.op in ("build_map", "build_set", "make_function"):
            raise self.refusal("it makes a dict, a set, a generator or a function")
        return value

    def indexing(self, container: Any, index: Any) -> tuple[Any, Any]:
        made, *others = self.definitions[index.name]
        # A fixed number or a slice is left as it is, since it can pick from any tuple.
        sliced = isinstance(made, ir.Expr) and made.op == "call" and self.known.get(made.func.name)
        if others or not (
            sliced is slice or isinstance(made, ir.Const) and type(made.value) is int
        ):
            index = self.held(containers.position, container, index)
        return self.held(containers.items, container), index

    def outside(self, name: str, value: Any, target: Any) -> Any:
        value = getattr(value, "py_func", value)  # decorated for numba
        value = getattr(value, "update", value) if callable(value) else value  # a rule
        if value is ir.UNDEFINED:
            raise self.refusal(f"{name} is not defined")
        if callable(value) or isinstance(value, ModuleType):
            if len(self.definitions[target.name]) > 1:
                raise self.refusal("it chooses between functions")
            self.known[target.name] = value
            return ir.Global("function", value if value is slice else None, self.place)
        if isinstance(value, str) and len(self.definitions[target.name]) == 1:
            self.texts[target.name] = value
        return self.constant(name, value)

    def constant(self, name: str, value: Any) -> Any:
        try:
            value = self.translator.constant(value)
        except TypeError as cause:
            raise self.refusal(f"{name} {cause}") from None
        plain = value is None or type(value) in (int, bool, float)
        return ir.Const(value, self.place) if plain else ir.Global("constant", value, self.place)

    def called(self, call: Any) -> Any:
        function = self.known.get(call.func.name)
        if function is slice:
            return call
        if isinstance(function, FunctionType) and not is_library(function.__module__):
            return self.helper(function, call)
        if function is round and [name for name, _ in call.kws] == ["ndigits"]:
            return self.apply(round, [*call.args, call.kws[0][1]])
        if function in (min, max) and call.vararg and not call.args and not call.kws:
            return self.apply(function, [call.vararg])
        if (
            function is None
            or call.vararg
            or (call.kws and function in (*OPERATIONS, *LOOPING, min, max, sum))
        ):
            raise self.refusal("it calls a method, or a built-in function with * or =")
        return self.apply(function, call.args)

    def helper(self, function: FunctionType, call: Any) -> Any:
        """Arguments are put in order here, since numba mistakes keyword-only ones."""
        if any(piece.value is function and piece.whole for piece in walk(function)):
            raise self.refusal(f"{function.__name__} calls itself")
        code, args = function.__code__, call.args
        if call.vararg or code.co_flags & (inspect.CO_VARARGS | inspect.CO_VARKEYWORDS):
            if call.kws or code.co_kwonlyargcount or function.__defaults__:
                raise self.refusal("it mixes * with named arguments or defaults")
        else:
            bound = inspect.signature(function).bind(*args, **dict(call.kws))
            bound.apply_defaults()
            args = [
                each if isinstance(each, ir.Var) else self.hold(self.constant(name, each))
                for name, each in bound.arguments.items()
            ]
        compiled = self.hold(ir.Global("function", self.translator.function(function), self.place))
        return ir.Expr.call(compiled, args, (), self.place, vararg=call.vararg)

    def apply(self, function: Any, args: list[Any]) -> Any:
        translator, function = self.translator, operator.pow if function is pow else function
        if function in (min, max) and len(args) > 1:
            args = [self.packed(args)]
        if function is float and args and (text := self.texts.get(args[0].name)):
            return ir.Const(float(text), self.place)  # as in float("inf")
        if function in (is_float, left_to_python):
            return self.call(function, *args)
        if function is sum and len(args) == 1:
            args = [*args, self.hold(ir.Const(0, self.place))]
        if function is sum and COMPENSATED and translator.with_numpy:
            return self.call(left_to_python, self.packed([]))
        if (function, len(args)) in LIBRARY:
            return self.call(translator.function(LIBRARY[function, len(args)]), *args)
        if function in OPERATIONS or function in IDENTITY:
            return self.call(operation(function, translator.with_numpy), self.packed(args))
        if function is range or function in LOOPING:
            convert = containers.whole if function is range else containers.items
            return self.call(function, *(self.held(convert, each) for each in args))
        if isinstance(function, np.ufunc) or getattr(function, "__self__", None) is math:
            return self.call(left_to_python, self.packed([]))
        raise self.refusal(f"it uses {getattr(function, '__name__', function)}")

    def differ(self, variables: list[Any]) -> bool:
        """Whether they are fixed values, no two alike, as in `kind in {"a", "b"}`."""
        made = [each for variable in variables for each in self.definitions[variable.name]]
        return (
            len({m.value for m in made if isinstance(m, ir.Const)}) == len(made) == len(variables)
        )

    def refusal(self, cause: str) -> Refusal:
        return Refusal(f"{Path(self.place.filename).name}, line {self.place.line}: {cause}")

    def held(self, function: Any, *args: Any) -> Any:
        return self.hold(self.call(function, *args))

    def packed(self, args: list[Any]) -> Any:
        return self.hold(ir.Expr.build_tuple(list(args), self.place))

    def call(self, function: Any, *args: Any) -> Any:
        held = self.hold(ir.Global("function", function, self.place))
        return ir.Expr.call(held, list(args), (), self.place)

    def hold(self, value: Any, name: str = "") -> Any:
        """Assigns the value to a variable, by default a new one."""
        scope, place = self.scope, self.place
        variable = scope.get_or_define(name, place) if name else scope.redefine("$held", place)
        self.body.append(ir.Assign(value, variable, place))
        return variable


def _maybe_unset(blocks: dict[int, Any], graph: Any) -> set[str]:
    """The variables that some path reads before it sets them."""
    read, written = analysis.compute_use_defs(blocks)
    for _ in blocks:
        for label in blocks:
            for following, _ in graph.successors(label):
                read[label] |= read[following] - written[label]
    return set(read[min(blocks)])
