"""The commands that make the same results again."""

import shlex
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from childsim import phenomena
from childsim.experiments.experiment import Experiment
from childsim.results.results import Results
from childsim.scenario.scenario import Scenario
from childsim.views.words import listed

PLAIN = ("phenomenon", "infants", "seed", "sampling", "ages", "scheme", "window", "modifiers")
SPELLINGS = {"learners": "learner", "settings": "set", "follow_age": "follow-age"}
FLAGS = ("resample", "coding_choices")


def commands(results: Results | Experiment, folder: str) -> dict[str, tuple[str, list[str]]]:
    """`rerun`, and `run` too where options alone can say the whole scenario."""
    own, name = list(results.manifest["own_rules"]), results.manifest["scenario"].get("phenomenon")
    if isinstance(name, str) and name not in phenomena.BUILT_IN:
        own = list(dict.fromkeys([name, *own]))
    code = ["--code YOUR_RULES.py"] if own else []
    sentence = (
        ("" if folder else 'First save the results, with results.save("results"). ')
        + "The results folder holds the scenario and the counts. "
        + (f"For YOUR_RULES.py, name the file that defines {listed(own)}. " if own else "")
        + "This runs them again, and checks that the numbers match:"
    )
    folder = f"./{folder}" if folder.startswith("-") else folder or "results"
    found = {"rerun": (sentence, ["childsim", "rerun", shlex.quote(folder), *code])}
    if isinstance(results, Results) and (options := _options(results.scenario)):
        found["run"] = ("Or, without the folder:", ["childsim", "run", *options, *code])
    return found


def _options(scenario: Scenario) -> list[str] | None:
    """None where a command's options can't say all of the scenario."""
    generations, sources = scenario.generations, [each.source for each in scenario.corpus]
    period = scenario.period
    values: dict[str, Iterable[Any]] = {
        "corpus": sources,
        "learners": [each.name for each in scenario.learners],
        **{name: [getattr(scenario, name)] for name in PLAIN},
        "settings": [f"{name}={value}" for name, value in scenario.settings.items()],
        "speakers": [scenario.speakers and ",".join(scenario.speakers)],
        "by": [",".join(scenario.by) or None],
        "period": ["{:g}-{:g}".format(*period) if isinstance(period, tuple) else period],
        "follow_age": [scenario.follow_age],
        "success": scenario.success,
        "generations": [generations and generations.count],
        "engine": ["agents" if scenario.engine == "agents" else None],
        "workers": [],  # they change no number
    }
    if (
        scenario.model_dump(exclude_defaults=True).keys() - {*values, *FLAGS}
        or isinstance(scenario.phenomenon, dict)
        or (generations and generations.network != "chain")
        or any({*each.model_dump(exclude_defaults=True)} != {"name"} for each in scenario.learners)
        or any({*each.model_dump(exclude_defaults=True)} != {"source"} for each in scenario.corpus)
        # The user may never have typed a whole path, and it says where they keep their files.
        or any(Path(str(source)).is_absolute() for source in sources)
    ):
        return None
    words = [
        f"--{SPELLINGS.get(name, name)} {shlex.quote(str(value))}"
        for name, given in values.items()
        for value in given
        if value is not None
    ]
    return words + [f"--{flag.replace('_', '-')}" for flag in FLAGS if getattr(scenario, flag)]
