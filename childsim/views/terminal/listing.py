"""`childsim list`: the learners, corpora and settings, explained."""

import inspect
from typing import Any

from childsim import phenomena
from childsim.learning.own_code import OwnCode, key
from childsim.learning.phenomenon import Phenomenon
from childsim.learning.settings import DISTRIBUTIONS, Setting, shown
from childsim.learning.theory import Catalogue
from childsim.scenario.settings import input_settings
from childsim.views.terminal import print_table

HINTS = {
    "learners": "--learner NAME, or FILTER+RULE to pair your own; * runs by default",
    "filters": "or list event types, with commas",
    "corpora": "--corpus NAME, or the path of counts, a coding sheet or transcripts",
    "event types": "each is also a setting: its count",
    "settings": "--set KEY=VALUE, or KEY=DISTRIBUTION for one that differs between infants",
    "phenomena": "--phenomenon NAME; all the above is about the first",
}


def show(phenomenon: Any = None, code: Any = None) -> None:
    catalogue = _catalogue(phenomenon, code)
    for title, (headers, rows) in _sections(catalogue).items():
        if title == "learners":
            usual = catalogue.phenomenon.default_learners
            rows = [[f"{name}*" if name in usual else name, *rest] for name, *rest in rows]
        if rows:
            hint = f" ({HINTS[title]})" if title in HINTS else ""
            print_table(title.capitalize() + hint, [each.capitalize() for each in headers], rows)


def frames(phenomenon: Any = None, *, code: Any = None) -> dict[str, Any]:
    """A phenomenon's learners, corpora, settings and so on, as a data frame each."""
    import pandas as pd

    sections = _sections(_catalogue(phenomenon, code))
    return {title: pd.DataFrame(rows, columns=names) for title, (names, rows) in sections.items()}


def _catalogue(phenomenon: Any, code: Any) -> Catalogue:
    code = OwnCode.of(code)
    return Catalogue(phenomena.find(phenomenon, code), code)


def _sections(catalogue: Catalogue) -> dict[str, tuple[list[str], list[list[str]]]]:
    phenomenon, rules = catalogue.phenomenon, catalogue.built_in | catalogue.own
    inputs = (each for each in input_settings(phenomenon) if each.name not in phenomenon.types)
    users: dict[Setting, list[str]] = {setting: ["any"] for setting in inputs}
    for name, rule in rules.items():
        for setting in (each for each in rule.settings if not each.only_if_given):
            users.setdefault(setting, []).append(name)
    others = dict.fromkeys([*phenomena.BUILT_IN, *catalogue.code.all(Phenomenon)])
    known = [phenomenon.name, *(name for name in others if name != key(phenomenon.name))]
    measures = dict.fromkeys([*phenomenon.measures, *phenomenon.contrasts, *phenomenon.test_items])
    return {
        "learners": (
            ["name", "filter", "rule", "this infant"],
            [[name, x.filter, x.rule, x.meaning] for name, x in phenomenon.learners.items()],
        ),
        "filters": (
            ["name", "lets in"],
            [
                [k, (inspect.getdoc(v) or "").partition("\n")[0]]
                for k, v in catalogue.filters.items()
            ],
        ),
        "rules": (
            ["name", "updates by", "its own corpus"],
            [[name, rule.meaning, rule.corpus or ""] for name, rule in rules.items()],
        ),
        "corpora": (["name", "meaning"], [[k, v.meaning] for k, v in phenomenon.corpora.items()]),
        "event types": (["name", "meaning"], [[*each] for each in phenomenon.types.items()]),
        "settings": (
            ["name", "default", "meaning", "rules"],
            [_setting_row(setting, names) for setting, names in users.items()],
        ),
        "distributions": (["name", "parameters"], [[*each] for each in DISTRIBUTIONS.items()]),
        "measures": (["name", "meaning"], [[k, phenomenon.describe(k).meaning] for k in measures]),
        "phenomena": (["name"], [[name] for name in known]),
    }


def _setting_row(setting: Setting, rules: list[str]) -> list[str]:
    choices = f": {', '.join(setting.choices)}" if setting.choices else ""
    default = "" if setting.default is None else shown(setting.default)
    return [setting.name, default, setting.meaning + choices, ", ".join(rules)]
