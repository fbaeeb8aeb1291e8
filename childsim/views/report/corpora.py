"""The methods' account of the input: whose speech it was, how it was coded, and who checked it."""

from collections.abc import Iterator

from childsim.corpus.counts.notes import what_intervals_cover
from childsim.corpus.distribution import Distribution
from childsim.views.reporting import ReportTable
from childsim.views.run_view import RunView
from childsim.views.words import counted, events, quoted, settings

MAX_NAMED = 4


def sentences(run: RunView) -> Iterator[str]:
    variants = {each.corpus for each in run.populations if each.variant}
    corpora = [each for name, each in run.corpora.items() if name not in variants]
    about: dict[str, dict[str, None]] = {}
    for corpus in corpora:
        for sentence in _about(run, corpus):
            about.setdefault(sentence, {})[corpus.name] = None
    names = {each.name: None for each in corpora}
    yield f"The input came from {_named(names)}."
    meanings = [each.meaning for each in run.phenomenon.corpora.values()]
    for corpus in corpora:
        if corpus.source and corpus.source in meanings:  # a path stays private
            yield f"“{corpus.name}” is {corpus.source}."
    if len(names) > MAX_NAMED:
        yield from _together(run, corpora)
    else:
        for sentence, some in about.items():
            yield sentence if some == names else f"For {_named(some)}: {sentence}"
    if run.scenario.coding_choices:
        yield "The transcripts were then coded again, with one choice changed at a time."


def table(run: RunView) -> ReportTable:
    rows = [
        [
            each.name,
            events(each.utterances or 0),
            f"{each.recordings:,}",
            _ages([each]) or "unknown",
        ]
        + [settings(each.choices), f"{each.reviewed:,} of {each.rows:,}"]
        for each in run.corpora.values()
        if each.coder
    ]
    headers = ["Corpus", "Utterances", "Recordings", "Children's ages", "Coding", "Rows reviewed"]
    return ReportTable("The speech that was counted", headers, rows)


def _named(names: dict[str, None]) -> str:
    return quoted(names) if len(names) <= MAX_NAMED else counted(len(names), "corpus", "corpora")


def _about(run: RunView, corpus: Distribution) -> Iterator[str]:
    yield from _together(run, [corpus])
    if corpus.generalises_to and run.scenario.sampling != "as-heard":
        yield what_intervals_cover(corpus.generalises_to, corpus.recordings, corpus.children)


def _together(run: RunView, corpora: list[Distribution]) -> Iterator[str]:
    samples = [each for each in corpora if each.utterances]
    if ages := _ages(samples):
        start, end = run.results.period
        within = all(start <= x.ages[0] and x.ages[1] <= end for x in samples if x.ages)
        known = "" if all(each.ages for each in samples) else " or of unrecorded ages"
        stand_in = "" if within else f", and stands in for the input {run.period}"
        yield f"The speech was to children aged {ages}{known}{stand_in}."
    elif samples:
        yield f"The speech, to children of unrecorded ages, stands in for the input {run.period}."
    coded = [each for each in corpora if each.coder]
    for coder, choices in {(each.coder, settings(each.choices)): None for each in coded}:
        yield f"The coding was automatic, by the coder {coder}{choices and f' with {choices}'}."
    rows, reviewed = sum(each.rows for each in coded), sum(each.reviewed for each in coded)
    if reviewed:
        yield f"A person reviewed {reviewed:,} of the {counted(rows, 'coded row')}."
    elif coded:
        yield (
            "The counts are unreviewed: no person checked the coding, and the intervals leave out "
            "the coder's errors."
        )


def _ages(corpora: list[Distribution]) -> str:
    ages = [age for each in corpora for age in each.ages or ()]
    ends = dict.fromkeys(map(events, (min(ages), max(ages)))) if ages else {}
    return f"{' to '.join(ends)} months" if ends else ""
