"""The page's inputs, all in one compact style."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import solara

_STYLE: dict[str, Any] = {"dense": True, "outlined": True, "hide_details": "auto"}


def select(
    label: str, value: Any, options: Mapping[Any, str] | Iterable[str], on: Callable[[Any], None]
) -> None:
    named = options if isinstance(options, Mapping) else {each: each for each in options}
    items = [{"value": key, "text": text} for key, text in named.items()]
    solara.v.Select(label=label, v_model=value, items=items, on_v_model=on, **_STYLE)


def text_field(label: str, value: str, on: Callable[[str], None], **more: Any) -> None:
    solara.v.TextField(
        label=label, v_model=value, on_v_model=lambda text: on(str(text or "")), **_STYLE, **more
    )


def toggle(value: str, options: Iterable[str], on: Callable[[str], None]) -> None:
    solara.ToggleButtonsSingle(value, list(options), on_value=on, dense=True)
