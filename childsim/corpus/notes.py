"""What a reader of the counts must be told, and why there may be none."""

from collections import Counter
from collections.abc import Iterator

from childsim.corpus.english.tagger import HOW_TO_INSTALL, installed
from childsim.corpus.estimates import audit_progress, unshared
from childsim.corpus.readers.transcript import FOREIGN, REPEATED
from childsim.corpus.selection import Selection
from childsim.corpus.tally import Coded, Tally
from childsim.errors import InputError
from childsim.phenomena.anaphoric_one.coder import UNCODED
from childsim.tables import plain_name


def refuse_empty(tally: Tally, selection: Selection, corpus: str) -> None:
    if tally.utterances or tally.pronouns:
        return
    if not tally.transcripts and tally.problems:
        more = len(tally.problems) - 1
        raise InputError(
            f"nothing readable: {tally.problems[0]}" + f" (and {more} more)" * (more > 0)
        )
    if not tally.transcripts and not tally.heard:
        raise InputError(f"{corpus}: found no .cha, .xml or .conllu file, and no childes-db table")
    if not tally.heard and tally.totals["foreign"]:
        first = next(each for each in tally.problems if each.message.startswith("not English"))
        raise InputError(f"childsim codes only English speech; {first}")
    theirs = [group for group in tally.heard if selection.has_speaker(group.speaker, group.role)]
    if not theirs:
        found = sorted({f"{group.speaker} ({group.role})" for group in tally.heard})
        wanted = ", ".join(sorted(selection.speakers))
        raise InputError(
            f"{corpus}: {f'no speech by {wanted}' if wanted else 'no caregiver speech'}; "
            + (f"--speakers can name {', '.join(found[:12])}" if found else "it has no utterances")
        )
    ages = [group.age_months for group in theirs if group.age_months is not None]
    found_ages = f"its ages run from {min(ages):g} to {max(ages):g}" if ages else "it gives no ages"
    low, high = selection.ages or (0, 0)
    raise InputError(f"{corpus}: no speech in the age range {low}-{high} months; {found_ages}")


def selection_notes(tally: Tally, selection: Selection) -> Iterator[str]:
    names = {plain_name(name) for group in tally.heard for name in (group.speaker, group.role)}
    if absent := sorted(selection.speakers - names):
        yield f"No speaker has the role or code {', '.join(absent)}."
    if selection.speakers:
        yield f"Only these speakers were counted: {', '.join(sorted(selection.speakers & names))}."
    if selection.ages:
        yield "Only ages from {} to {} completed months were counted.".format(*selection.ages)
        ageless = sum(
            count
            for group, count in tally.heard.items()
            if group.age_months is None and selection.has_speaker(group.speaker, group.role)
        )
        if ageless:
            yield f"Utterances left out because the child's age is not given: {ageless:,}."


def notes(tally: Tally, pronouns: Counter[Coded]) -> Iterator[str]:
    yield from _uncoded(pronouns)
    yield from _input(tally)
    yield from _checks(tally, pronouns)
    yield from tally.notes


def why_uncoded(pronouns: Counter[Coded]) -> Counter[str]:
    reasons: Counter[str] = Counter()
    for coded, count in sorted(pronouns.items()):
        if (coded.corrected or coded.type) == UNCODED:
            reasons[coded.why_uncoded] += count
    return reasons


def _uncoded(pronouns: Counter[Coded]) -> Iterator[str]:
    reasons, lost = why_uncoded(pronouns), unshared(pronouns)
    if not pronouns:
        yield "The counted speech has none of the pronouns that childsim codes."
    if reasons:
        causes = "; ".join(f"{count:,}: {why}" for why, count in reasons.most_common(5))
        part, whole = reasons.total(), pronouns.total()
        yield f"Uncoded: {part:,} of {whole:,} pronouns, or {part / whole:.0%} ({causes})."
        if part > 0.8 * whole:
            yield "So little could be coded that these counts are no estimate of the corpus."
    if reasons.total() > lost:
        yield (
            "Uncoded pronouns are shared out like the coded ones of their kind. If they differ "
            "from those, the estimates are off by more than their intervals show."
        )
    if lost:
        yield (
            "The estimates are too low: they leave out uncoded pronouns that have no coded one "
            f"of their kind to go by ({lost:,})."
        )


def _input(tally: Tally) -> Iterator[str]:
    totals = tally.totals
    missing = totals["gaps"] / max(tally.utterances.total(), 1)
    if missing > 0.1:
        yield (
            f"This sample holds little context: {missing:.0%} of its utterances lack the one "
            "before them. Only pronouns close to their antecedent can be coded, and those are not "
            "typical of the rest."
        )
    install = "" if installed() else f"install the tagger ({HOW_TO_INSTALL}) and "
    sentences = {
        "gaps": "Utterances that follow missing speech: {:,}.",
        "untagged": f"Utterances without tags: {{:,}}. To tag them, {install}add --tagger all.",
        "tagged": "Utterances that had no tags and were tagged by spaCy: {:,}.",
        "unread": "Files that could not be read, and are left out: {:,}.",
        "foreign": "Transcripts that are not in English, and are left out: {:,}.",
        "faults": "Lines with faults: {:,}. Counting the transcripts lists them as problems.",
        FOREIGN: "Utterances left out for being in another language: {:,}.",
        REPEATED: "Repeated sentences that were counted only once: {:,}.",
    }
    yield from (text.format(totals[name]) for name, text in sentences.items() if totals[name])
    first: dict[str, str] = {}
    twins = []
    for read in tally.transcripts:
        if read.utterances and first.setdefault(read.fingerprint, read.file) != read.file:
            twins.append(f"{read.file} and {first[read.fingerprint]}")
    if twins:
        yield (
            f"Transcripts with the same words as another: {len(twins):,}, such as {twins[0]}. "
            "All were counted; name each only once if they are copies."
        )


def _checks(tally: Tally, pronouns: Counter[Coded]) -> Iterator[str]:
    checked = Counter({coded: count for coded, count in pronouns.items() if coded.corrected})
    changed = sum(count for coded, count in checked.items() if coded.corrected != coded.type)
    if checked:
        yield f"Rows checked by a person: {checked.total():,}, with {changed:,} changed."
    drawn, blank = audit_progress(pronouns)
    if blank:
        yield (
            f"The audit adjusts nothing yet: {blank:,} of its {drawn:,} rows have no "
            "corrected_type. Write a type in each, or 'ok' where the coder is right."
        )
    elif drawn:
        yield f"Estimates and intervals allow for the coder's errors in an audit of {drawn:,} rows."
