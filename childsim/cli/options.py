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


def _transcripts(help: str, metavar: str, *names: str) -> Any:
    return Option(*names, help=help, metavar=metavar, rich_help_panel="For transcripts")


Speakers = Annotated[
    list[str] | None, _transcripts("Roles or codes to count (all caregivers).", "ROLE,...")
]
Ages = Annotated[str | None, _transcripts("The child's age in completed months.", "14-18")]
Children = Annotated[list[str] | None, _transcripts("Count only these children.", "NAME,...")]
ChildTable = Annotated[
    Path | None, _transcripts("A table that names children, or adds columns.", "FILE.csv")
]
PathPattern = Annotated[
    str | None, _transcripts("Takes the child, or other columns, from each path.", "{child}/*")
]
Tagger = Annotated[
    str | None,
    _transcripts("spaCy tags untagged files, untagged lines, or nothing.", "auto|all|off"),
]
CoderName = Annotated[str | None, _transcripts("A coder of your own, from --code.", "NAME")]
Patterns = Annotated[
    list[str] | None,
    _transcripts(
        "Count the words that match a TGrep2 pattern. Repeatable.", "TYPE=PATTERN", "--pattern"
    ),
]
Choices = Annotated[
    list[str] | None,
    _transcripts("Any of the coder's choices, like the next three.", "NAME=VALUE", "--choice"),
]
Scheme = Annotated[str | None, _transcripts("The coding scheme.", "NAME")]
Window = Annotated[int | None, _transcripts("Utterances to look back.", "N")]
Modifiers = Annotated[str | None, _transcripts("What the coder counts as a modifier.", "NAME")]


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
            metavar="shuffle|draw|as-heard|recordings",
            help="Deal exactly the counts (default), draw each event, replay the real events, "
            "or draw whole recordings.",
        ),
    ] = None,
    engine: Annotated[
        str | None, Option(metavar="compiled|agents", help="Both give the same numbers.")
    ] = None,
    workers: Annotated[int | None, Option(metavar="N", help="Cores to use (all).")] = None,
    generations: Annotated[
        int | None, Option(metavar="N", help="Infants grow up into the next caregivers.")
    ] = None,
    by: Annotated[
        list[str] | None,
        Option(metavar="child,...", help="A population for each child, corpus, sex, age:6, ..."),
    ] = None,
    period: Annotated[
        str | None, Option(metavar="12-48|corpus", help="The ages of learning, in months.")
    ] = None,
    follow_age: Annotated[
        int | None, Option(metavar="MONTHS", help="Follow the corpus's own change, in such bands.")
    ] = None,
    code: Code = None,
    resample: Annotated[
        bool, Option("--resample", help="Give each infant its own draw of a sample's counts.")
    ] = False,
    coding_choices: Annotated[
        bool, Option("--coding-choices", help="Run under each reasonable way to code transcripts.")
    ] = False,
    speakers: Speakers = None,
    ages: Ages = None,
    children: Children = None,
    child_table: ChildTable = None,
    path_pattern: PathPattern = None,
    tagger: Tagger = None,
    coder: CoderName = None,
    patterns: Patterns = None,
    choices: Choices = None,
    scheme: Scheme = None,
    window: Window = None,
    modifiers: Modifiers = None,
) -> Any:
    options = {key: value for key, value in locals().items() if key != "scenario"}
    from childsim.scenario.scenario import make_scenario

    options |= {
        "settings": pairs(settings, "--set"),
        "speakers": speakers and ",".join(speakers).split(","),
        "patterns": pairs(patterns, "--pattern") or None,
        "choices": pairs(choices, "--choice") or None,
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
