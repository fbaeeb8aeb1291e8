"""Wh-dependencies and islands, after Pearl & Sprouse (2013). See docs/wh-dependencies.md."""

from functools import partial
from pkgutil import resolve_name
from random import Random

from childsim import BuiltInCorpus, Measure, NamedLearner, Phenomenon, lazily
from childsim.phenomena.wh_dependencies import authors, filters, paths, speech, trigrams
from childsim.phenomena.wh_dependencies.islands import ISLANDS
from childsim.phenomena.wh_dependencies.questions import question

TAKEN_AS_EXACT = (
    f"Pearl & Sprouse's {sum(authors.COUNTS.values()):,.0f} dependencies are scaled to the "
    f"{authors.EVENTS:,} that their learner hears, and taken as exact. The whether and adjunct "
    f"islands rest on the {authors.COUNTS['IP-VP-CP_that-IP-VP']:.0f} of them that cross 'that'."
)
INTERACTIONS = {
    name: Measure(
        f"{each.name} island",
        f"the interaction: log10 of how many times likelier {each.no_island} is than {each.island}",
    )
    for name, each in ISLANDS.items()
}

PHENOMENON = Phenomenon(
    name="wh-dependencies",
    title="islands from wh-dependencies",
    ages=(24.0, 60.0),
    exposure=1_000_000.0,
    types={path: f"{path}: {question(x.phrases, Random(0))}" for path, x in speech.PATHS.items()},
    event_named=paths.dependency,
    classify=paths.classify,
    misperceive=paths.misperceive,
    filters=filters.FILTERS,
    rules=[trigrams.TRIGRAMS, trigrams.NO_COMPLEMENTIZERS],
    learners={
        "trigrams": NamedLearner("everything", "trigrams", "Pearl & Sprouse's learner"),
        "main-clauses": NamedLearner(
            "main-clauses", "trigrams", "the same, learning only from paths within one clause"
        ),
        "no-complementizers": NamedLearner(
            "everything", "no-complementizers", "the same, not telling 'that' from 'whether'"
        ),
    },
    default_learners=["trigrams"],
    test_items={path: paths.dependency(path) for path in authors.RUN},
    contrasts={name: (each.no_island, each.island) for name, each in ISLANDS.items()},
    measures=INTERACTIONS | {path: Measure(path, "its log10 probability") for path in authors.RUN},
    success=" and ".join(f"{name}>0" for name in ISLANDS),
    corpora={
        "pearl-sprouse-2013": BuiltInCorpus(
            authors.WHOLE_INPUT,
            "a child's whole input, estimated from child-directed speech (Pearl & Sprouse 2013)",
            (TAKEN_AS_EXACT,),
        )
    },
    speak=speech.speak,
    grammar=speech.grammar,
    coder=partial(resolve_name, f"{__name__}.coder:wh_paths"),
    page=lazily(f"{__name__}.page:WhExplainer"),
    report=lazily(f"{__name__}.report:WhReporting"),
    replicate=lazily(f"{__name__}.replication:recompute"),
)
