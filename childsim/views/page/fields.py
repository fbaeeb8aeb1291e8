"""The page's inputs, all in one compact style, and its dialogs."""

import threading
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

import solara

from childsim.views.page.tab import cause_of

_STYLE: dict[str, Any] = {"dense": True, "outlined": True, "hide_details": "auto"}


def select(
    label: str, value: Any, options: Mapping[Any, str] | Iterable[str], on: Callable[[Any], None]
) -> None:
    named = options if isinstance(options, Mapping) else {each: each for each in options}
    items = [{"value": key, "text": text} for key, text in named.items()]
    solara.v.Select(label=label, v_model=value, items=items, on_v_model=on, **_STYLE)


@solara.component
def TextField(
    label: str, value: str, on: Callable[[str], None], enter: Any = None, more: Any = None
) -> None:
    def typed(text: object) -> None:
        on(str(text or ""))

    field = solara.v.TextField(label=label, v_model=value, on_v_model=typed, **_STYLE, **more or {})
    # The last letters can reach the server after the key, but "change" brings them before it.
    solara.v.use_event(field, "change", lambda _, __, text: typed(text))
    solara.v.use_event(field, "keypress.enter", lambda *_: enter and enter())


def toggle(value: str, options: Iterable[str], on: Callable[[str], None]) -> None:
    solara.ToggleButtonsSingle(value, list(options), on_value=on, dense=True)


@solara.component
def DialogButton(label: str, content: Callable[..., Any], starts_open: bool = False) -> None:
    """`content` is given the function that closes it. Escape does too; a stray click doesn't."""
    is_open, set_open = solara.use_state(starts_open)
    with solara.Div():
        solara.Button(label, partial(set_open, True), outlined=True)
        with solara.v.Dialog(v_model=is_open, persistent=True, max_width="70em") as dialog:
            if is_open:
                content(partial(set_open, False))
    solara.v.use_event(dialog, "keydown", lambda _, __, e: e["key"] == "Escape" and set_open(False))


class _Cancelled(Exception):
    pass


def use_slow_work(doing: str) -> tuple[Callable[..., None], str, str]:
    """Gives `begin(work, then)`, a line on progress, and any problem.

    `work(progress)` has a thread, so the page still answers. Closing the dialog abandons it.
    """
    status, problem = solara.use_reactive(""), solara.use_reactive("")
    closed = solara.use_memo(threading.Event, [])
    solara.use_effect(lambda: closed.set, [])

    def progress(share: float) -> None:
        if closed.is_set():
            raise _Cancelled
        status.value = f"{doing}… {share:.0%}"

    def run(work: Callable[..., Any], then: Callable[[Any], None]) -> None:
        try:
            result = work(progress)
            if not closed.is_set():
                then(result)
        except _Cancelled:
            pass
        except Exception as error:  # users' own rules can raise anything
            problem.value = cause_of(error)
        status.value = ""

    def begin(work: Callable[..., Any], then: Callable[[Any], None]) -> None:
        if not status.value:
            status.value, problem.value = f"{doing}…", ""
            threading.Thread(target=run, args=(work, then), daemon=True).start()

    return begin, status.value, problem.value


def actions(status: str, problem: str, leave: tuple[str, Any], go: tuple[str, Any]) -> None:
    """A dialog's foot. `leave` and `go` each give a button's label and what it does."""
    with solara.Div(classes=["form-actions"]):
        solara.Text(status or problem, classes=["status" if status else "problem"])
        solara.Button(*leave, text=True)
        solara.Button(*go, color="primary", disabled=bool(status))
