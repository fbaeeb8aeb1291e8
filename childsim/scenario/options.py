"""A scenario's keys as keyword arguments, for editors and for help()."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, TypedDict, TypeVar, get_args

Function = TypeVar("Function", bound=Callable[..., Any])


class Options(TypedDict, total=False):
    """docs/running.md explains each. One that is left out, or None, is as the scenario has it."""

    phenomenon: str | Mapping[str, Any] | Any | None
    corpus: str | Path | Mapping[str, Any] | Sequence[Any] | Any | None
    learners: str | Callable[..., Any] | Sequence[Any] | Any | None
    learner: str | Callable[..., Any] | Any | None
    infants: int | None
    seed: int | None
    settings: Mapping[str, Any] | None
    sampling: Literal["shuffle", "draw", "as-heard", "recordings"] | None
    engine: Literal["compiled", "agents"] | None
    workers: int | None
    tracked: int | None
    by: str | Sequence[str] | None
    period: str | tuple[float, float] | None
    follow_age: int | None
    success: str | Sequence[str] | None
    log: int | Sequence[int] | None
    quote: bool | None
    resample: bool | None
    coding_choices: bool | None
    families: Sequence[Mapping[str, Any]] | None
    generations: int | Mapping[str, Any] | None
    speakers: str | Sequence[str] | None
    ages: str | None
    children: str | Sequence[str] | None
    child_table: str | Path | None
    path_pattern: str | None
    tagger: Literal["auto", "all", "off"] | None
    coder: str | Callable[..., Any] | Any | None
    patterns: Mapping[str, str] | None
    choices: Mapping[str, Any] | None
    scheme: str | None
    window: int | None
    modifiers: str | None
    code: str | Path | Sequence[Any] | Any | None


def takes_options(function: Function) -> Function:
    """For a function with `**options: Unpack[Options]`: makes its signature list them."""
    signature = inspect.signature(function)
    own = [each for each in signature.parameters.values() if each.kind is not each.VAR_KEYWORD]
    shared = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=kind)
        for name, kind in get_args(function.__annotations__["options"])[0].__annotations__.items()
        if name not in signature.parameters
    ]
    vars(function)["__signature__"] = signature.replace(parameters=[*own, *shared])
    return function
