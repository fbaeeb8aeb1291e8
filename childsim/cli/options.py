"""The options that define a scenario, shared by every command that runs one."""

import functools
import inspect
import json
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from childsim.errors import InputError
from childsim.phenomena import DEFAULT

Json = Annotated[bool, Option("--json", help="Print one JSON object and nothing else.")]
Out = Annotated[Path | None, Option(metavar="DIR", help="Save the results in this new folder.")]
Code = Annotated[
    list[Path] | None,
    Option(
        metavar="FILE.py",
        help="Run this file first, for your own rules, filters, coders and phenomena.",
    ),
]
PhenomenonName = Annotated[
    str | None, Option(metavar="NAME", help=f"What is learnt ({DEFAULT}): see childsim list.")
]


def _transcripts(help: str, metavar: str) -> Any:
    return Option(help=help, metavar=metavar, rich_help_panel="For transcripts")


def read_scenario(
    scenario: Annotated[
        Path | None, Argument(metavar="[SCENARIO.toml]", help="Options given here override it.")
    ] = None,
    phenomenon: PhenomenonName = None,
    corpus: Annotated[
        list[str] | None,
        Option(
            metavar="NAME|PATH",
            help="A built-in corpus, counts, a coding sheet or transcripts. Repeat to compare.",
        ),
    ] = None,
    learner: Annotated[
        list[str] | None, Option(metavar="NAME", help="A learner, or FILTER+RULE. Repeatable.")
    ] = None,
    infants: Annotated[int | None, Option(metavar="N", help="For each learner (1000).")] = None,
    seed: Annotated[int | None, Option(metavar="N", help="The random seed (1).")] = None,
    settings: Annotated[
        list[str] | None,
        Option("--set", metavar="KEY=VALUE", help="Change a setting: see childsim list."),
    ] = None,
    sampling: Annotated[
        str | None,
        Option(
            metavar="shuffle|draw", help="Deal exactly the counts (default), or draw each event."
        ),
    ] = None,
    engine: Annotated[
        str | None, Option(metavar="compiled|agents", help="Both give the same numbers.")
    ] = None,
    workers: Annotated[int | None, Option(metavar="N", help="Cores to use (all).")] = None,
    generations: Annotated[
        int | None, Option(metavar="N", help="Infants grow up into the next caregivers.")
    ] = None,
    code: Code = None,
    resample: Annotated[
        bool, Option("--resample", help="Give each infant its own draw of a sample's counts.")
    ] = False,
    coding_choices: Annotated[
        bool, Option("--coding-choices", help="Run under each reasonable way to code transcripts.")
    ] = False,
    speakers: Annotated[str | None, _transcripts("Count only these speakers.", "ROLE,...")] = None,
    ages: Annotated[str | None, _transcripts("The child's age in months.", "14-18")] = None,
    scheme: Annotated[str | None, _transcripts("The coding scheme.", "NAME")] = None,
    window: Annotated[int | None, _transcripts("Utterances to look back.", "N")] = None,
    modifiers: Annotated[
        str | None, _transcripts("What the coder counts as a modifier.", "NAME")
    ] = None,
) -> Any:
    options = {key: value for key, value in locals().items() if key != "scenario"}
    from childsim.scenario.scenario import make_scenario

    options |= {
        "settings": pairs(settings, "--set"),
        "speakers": speakers and speakers.split(","),
        "resample": resample or None,
        "coding_choices": coding_choices or None,
    }
    return make_scenario(scenario, **options)


def with_scenario(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command the options above. Its first parameter gets the scenario that they make."""
    shared = inspect.signature(read_scenario).parameters
    own = list(inspect.signature(command).parameters.values())[1:]

    @functools.wraps(command)
    def wrapper(**given: Any) -> None:
        command(read_scenario(**{name: given.pop(name) for name in shared}), **given)

    parameters = [each.replace(kind=each.KEYWORD_ONLY) for each in (*own, *shared.values())]
    wrapper.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    wrapper.__annotations__ = {each.name: each.annotation for each in parameters}
    return wrapper


def pairs(given: list[str] | None, option: str) -> dict[str, str]:
    found = {}
    for text in given or []:
        key, equals, value = (part.strip() for part in text.partition("="))
        if not equals or not key:
            raise InputError(f"{option} needs KEY=VALUE, not {text!r}")
        if key in found:
            raise InputError(f"{option} gives {key} twice")
        found[key] = value
    return found


def print_json(value: Any) -> None:
    print(json.dumps(value, indent=1, allow_nan=False))
