"""`childsim list`: the learners, corpora and settings, explained."""

import inspect

from childsim.corpus.built_in import BUILT_IN
from childsim.learning.filters import FILTERS
from childsim.learning.learners import DEFAULT_LEARNERS, LEARNERS, RULES
from childsim.learning.measures import MEASURES
from childsim.learning.rule import OWN_RULES
from childsim.learning.rules import tabular
from childsim.learning.settings import DISTRIBUTIONS, Setting, shown
from childsim.learning.types import TYPES
from childsim.simulation.input_settings import INPUT_SETTINGS
from childsim.views.terminal import console, table


def show() -> None:
    out, rules = console(), RULES | OWN_RULES

    def section(title: str, headers: list[str], rows: list[list[str]]) -> None:
        out.print(title, style="bold")
        out.print(table(headers, rows))
        out.print()

    section(
        "Learners (--learner NAME, or FILTER+RULE to pair your own; * runs by default)",
        ["Name", "Filter", "Rule", "This infant"],
        [
            [k + "*" * (k in DEFAULT_LEARNERS), v.filter, v.rule, v.meaning]
            for k, v in LEARNERS.items()
        ],
    )
    section(
        "Filters (or list event types, with commas)",
        ["Name", "Lets in"],
        [[name, (inspect.getdoc(each) or "").partition("\n")[0]] for name, each in FILTERS.items()],
    )
    section(
        "Rules",
        ["Name", "Updates by", "Its own corpus"],
        [[name, rule.meaning, rule.corpus] for name, rule in rules.items()]
        + [[name, meaning, "a declared phenomenon"] for name, meaning in tabular.MEANINGS.items()],
    )
    section(
        "Corpora (--corpus NAME, or the path of counts, a coding sheet or transcripts)",
        ["Name", "What it is"],
        [list(each) for each in BUILT_IN.items()],
    )
    section(
        "Event types (each is also a setting: its count)",
        ["Name", "What it is"],
        [list(each) for each in TYPES.items()],
    )
    users: dict[Setting, list[str]] = {setting: ["any"] for setting in INPUT_SETTINGS}
    for name, settings in ({k: v.settings for k, v in rules.items()} | tabular.SETTINGS).items():
        for setting in settings:
            users.setdefault(setting, []).append(name)
    section(
        "Settings (--set KEY=VALUE)",
        ["Name", "Default", "Meaning", "Rules"],
        [_setting_row(setting, names) for setting, names in users.items()],
    )
    draws = "; ".join(f"{name}({parameters})" for name, parameters in DISTRIBUTIONS.items())
    out.print(f"A setting can differ between infants: {draws}.\n")
    section("Measures", ["Name", "Meaning"], [[k, v.meaning] for k, v in MEASURES.items()])


def _setting_row(setting: Setting, rules: list[str]) -> list[str]:
    choices = f": {', '.join(setting.choices)}" if setting.choices else ""
    default = "" if setting.default is None else shown(setting.default)
    return [setting.name, default, setting.meaning + choices, ", ".join(rules)]
