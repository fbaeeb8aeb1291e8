"""`childsim list`: the learners, corpora and settings, explained."""

import inspect
from typing import Any

from childsim.corpus.built_in import BUILT_IN
from childsim.learning.filters import FILTERS
from childsim.learning.measures import MEASURES
from childsim.learning.own_rule import OWN_RULES
from childsim.learning.settings import DISTRIBUTIONS, Setting, shown
from childsim.phenomena.anaphoric_one.learners import DEFAULT_LEARNERS, LEARNERS, RULES
from childsim.phenomena.anaphoric_one.types import TYPES
from childsim.phenomena.declared import rules as tabular
from childsim.scenario.input_settings import INPUT_SETTINGS
from childsim.views.terminal import console, table

HINTS = {
    "learners": "--learner NAME, or FILTER+RULE to pair your own; * runs by default",
    "filters": "or list event types, with commas",
    "corpora": "--corpus NAME, or the path of counts, a coding sheet or transcripts",
    "event types": "each is also a setting: its count",
    "settings": "--set KEY=VALUE, or KEY=DISTRIBUTION for one that differs between infants",
}


def show() -> None:
    out = console()
    for title, (headers, rows) in _sections().items():
        if title == "learners":
            rows = [[name + "*" * (name in DEFAULT_LEARNERS), *rest] for name, *rest in rows]
        out.print(
            title.capitalize() + (f" ({HINTS[title]})" if title in HINTS else ""), style="bold"
        )
        out.print(table([header.capitalize() for header in headers], rows))
        out.print()


def frames() -> dict[str, Any]:
    """The learners, corpora, settings and so on, as a data frame each."""
    import pandas as pd

    return {
        title: pd.DataFrame(rows, columns=names) for title, (names, rows) in _sections().items()
    }


def _sections() -> dict[str, tuple[list[str], list[list[str]]]]:
    rules = RULES | OWN_RULES
    users: dict[Setting, list[str]] = {setting: ["any"] for setting in INPUT_SETTINGS}
    for name, settings in ({k: v.settings for k, v in rules.items()} | tabular.SETTINGS).items():
        for setting in settings:
            users.setdefault(setting, []).append(name)
    return {
        "learners": (
            ["name", "filter", "rule", "this infant"],
            [[name, each.filter, each.rule, each.meaning] for name, each in LEARNERS.items()],
        ),
        "filters": (
            ["name", "lets in"],
            [[k, (inspect.getdoc(v) or "").partition("\n")[0]] for k, v in FILTERS.items()],
        ),
        "rules": (
            ["name", "updates by", "its own corpus"],
            [[name, rule.meaning, rule.corpus] for name, rule in rules.items()]
            + [[name, text, "a declared phenomenon"] for name, text in tabular.MEANINGS.items()],
        ),
        "corpora": (["name", "meaning"], [[*each] for each in BUILT_IN.items()]),
        "event types": (["name", "meaning"], [[*each] for each in TYPES.items()]),
        "settings": (
            ["name", "default", "meaning", "rules"],
            [_setting_row(setting, names) for setting, names in users.items()],
        ),
        "distributions": (["name", "parameters"], [[*each] for each in DISTRIBUTIONS.items()]),
        "measures": (["name", "meaning"], [[k, v.meaning] for k, v in MEASURES.items()]),
    }


def _setting_row(setting: Setting, rules: list[str]) -> list[str]:
    choices = f": {', '.join(setting.choices)}" if setting.choices else ""
    default = "" if setting.default is None else shown(setting.default)
    return [setting.name, default, setting.meaning + choices, ", ".join(rules)]
