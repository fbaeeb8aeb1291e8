"""What a reader of the counts must be told, and why there may be none."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import PurePath

from childsim.corpus.coder import UNCODED, WHOLE_UTTERANCE, Coder
from childsim.corpus.counts.estimates import unshared
from childsim.corpus.english.tagger import HOW_TO_INSTALL, installed
from childsim.corpus.readers.selection import Selection
from childsim.corpus.readers.transcript import EXCLUDED, FOREIGN, REPEATED, UNKNOWN
from childsim.corpus.tally import Coded, Tally
from childsim.errors import InputError, some
from childsim.tables import plain_name

UNNAMED = (
    "Where the files don't name the child, a corpus's unnamed children are one group, Unknown. "
    "To name them, add --path-pattern or --child-table."
)


def refuse_empty(tally: Tally, selection: Selection, corpus: str) -> None:
    if tally.utterances or tally.words:
        return
    if not tally.transcripts and tally.problems:
        more = f" (and {len(tally.problems) - 1} more)" if tally.problems[1:] else ""
        raise InputError(f"nothing readable: {tally.problems[0]}{more}")
    if not tally.transcripts and not tally.heard:
        raise InputError(f"{corpus}: found no .cha, .xml or .conllu file, and no childes-db table")
    if not tally.heard and tally.totals["foreign"]:
        first = next(each for each in tally.problems if each.message.startswith("not "))
        raise InputError(str(first))
    theirs = [group for group in tally.heard if selection.has_speaker(group.speaker, group.role)]
    if not theirs or not selection.ages:  # the speakers asked for may turn out to be children
        found = sorted({f"{group.speaker} ({group.role})" for group in tally.heard})
        wanted = ", ".join(sorted(selection.speakers))
        raise InputError(
            f"{corpus}: {f'no speech by {wanted}' if wanted else 'no caregiver speech'}; "
            + (f"--speakers can name {', '.join(found[:12])}" if found else "it has no utterances")
        )
    ages = [group.age_months for group in theirs if group.age_months is not None]
    no_ages = ". ".join(["it gives no ages", *tally.notes[:1]])  # a reader's note may say why
    found_ages = f"its ages run from {min(ages):g} to {max(ages):g}" if ages else no_ages
    low, high = selection.ages
    raise InputError(f"{corpus}: no speech in the age range {low}-{high} months; {found_ages}")


def selection_notes(tally: Tally, selection: Selection) -> Iterator[str]:
    names = {plain_name(name) for group in tally.heard for name in (group.speaker, group.role)}
    if absent := sorted(selection.speakers - names):
        yield f"No speaker has the role or code {', '.join(absent)}."
    if len(languages := [f"{name} {n:,}" for name, n in tally.languages.most_common() if name]) > 1:
        yield f"Utterances in several languages were counted together: {some(languages, 5)}."
    if selection.speakers:
        yield f"Only these speakers were counted: {', '.join(sorted(selection.speakers & names))}."
    if selection.children:
        wanted = ", ".join(f"{column} {value}" for column, value in selection.children)
        yield f"Only some children were counted: {wanted}."
    if selection.ages:
        yield "Only ages from {} to {} completed months were counted.".format(*selection.ages)
        ageless = sum(
            count
            for group, count in tally.heard.items()
            if group.age_months is None and selection.has_speaker(group.speaker, group.role)
        )
        if ageless:
            yield f"Utterances left out because the child's age is not given: {ageless:,}."


def input_notes(tally: Tally) -> Iterator[str]:
    """Those that hold for every group of a breakdown."""
    yield from _about_transcripts(tally)
    checked = [(coded, count) for coded, count in tally.pooled().items() if coded.corrected]
    if rows := sum(count for _, count in checked):
        changed = sum(count for coded, count in checked if coded.corrected != coded.type)
        yield f"Rows checked by a person: {rows:,}, with {changed:,} changed."
    if rows := sum(count for coded, count in checked if coded.audited):
        yield f"Estimates and intervals allow for the coder's errors in an audit of {rows:,} rows."
    yield from tally.notes


def why_uncoded(words: Counter[Coded]) -> Counter[str]:
    reasons: Counter[str] = Counter()
    for coded, count in sorted(words.items()):
        if coded.final == UNCODED:
            reasons[coded.why_uncoded] += count
    return reasons


def coding_notes(
    words: Counter[Coded], utterances: int, coder: Coder, no_estimate: Sequence[str]
) -> Iterator[str]:
    """What could not be coded, and what follows for the estimates."""
    if not words:
        yield f"The counted speech has no {coder.word_column} that the coder looks for."
    whole = Counter({coded: n for coded, n in words.items() if coded.stratum == WHOLE_UTTERANCE})
    single = words - whole
    for unit, own, total in (
        (f"{coder.word_column}s", single, single.total()),
        ("utterances", whole, max(utterances, whole.total())),
    ):
        if reasons := why_uncoded(own):
            causes = "; ".join(f"{count:,}: {why}" for why, count in reasons.most_common(5))
            part = reasons.total()
            yield f"Uncoded: {part:,} of {total:,} {unit}, or {part / total:.0%} ({causes})."
    if no_estimate:
        yield f"So little could be coded that there is no estimate of {some(no_estimate, 5)}."
        return
    lost = unshared(words)
    reasons = why_uncoded(words)
    if atypical := sum(reasons[why] for why in coder.atypical_reasons):
        yield (
            f"{atypical:,} uncoded {coder.word_column}s may be unlike the coded ones, so the "
            "intervals reach from none of them being of a type to all that could be."
        )
    if reasons.total() > max(lost, atypical):
        yield (
            "What is uncoded is shared out like the coded speech of its kind. If it differs "
            "from that, the estimates are off by more than their intervals show."
        )
    if lost:
        yield (
            f"The estimates may be too low: they leave out uncoded {coder.word_column}s that have "
            f"no coded one of their kind to go by ({lost:,}). The upper limits take them in."
        )


def what_intervals_cover(generalises_to: str, recordings: int, children: int) -> str:
    if generalises_to == "children":
        return (
            "The intervals allow for differences between recordings and between children, so they "
            f"apply to other children like these. They rest on {recordings:,} recordings"
            + (f" of {children:,} named children." if children > 1 else ".")
            + (" With so few children, they are wide." if 1 < children < 5 else "")
        )
    if generalises_to == "recordings":
        whose = "the same child" if children == 1 else "the child who has nearly all the talk"
        among = "recordings"
        if not children:
            whose = "the same children, whom the files don't name"
            among = "recordings, and between any folders or series of files that they fall into"
        return (
            f"The intervals allow for differences between the {recordings:,} {among}, so they "
            f"apply to more talk to {whose}, but not to other children."
        )
    return (
        f"{'All' if recordings == 1 else 'Nearly all'} the talk is from one recording, so the "
        "intervals apply only to more talk on that occasion, not to other days or other children."
    )


def _about_transcripts(tally: Tally) -> Iterator[str]:
    totals = tally.totals
    missing = totals["gaps"] / max(tally.utterances.total(), 1)
    if missing > 0.1 and why_uncoded(words := tally.pooled()).total() > 0.1 * words.total():
        yield (
            f"This sample holds little context: {missing:.0%} of its utterances lack the one "
            "before them. Words that depend on earlier talk can seldom be coded, and those that "
            "can are not typical of the rest."
        )
    install = "" if installed() else f"install the tagger ({HOW_TO_INSTALL}) and "
    sentences = {
        "gaps": "Utterances that follow missing speech: {:,}.",
        "untagged": f"Utterances without tags: {{:,}}. To tag them, {install}add --tagger all.",
        "tagged": "Utterances that had no tags and were tagged by spaCy: {:,}.",
        "parsed": "Utterances that had no tree and were parsed by spaCy: {:,}.",
        "unread": "Files that could not be read, and are left out: {:,}.",
        "foreign": "Transcripts that are in another language, and are left out: {:,}.",
        "sheets_passed_over": (
            "Coding sheets with corrections that lie in a counted folder, and were not used: {:,}. "
            "They are listed as problems. To use one, give it to --sheet, or count it by itself."
        ),
        "faults": "Lines with faults: {:,}. A count of the transcripts lists each as a problem.",
        FOREIGN: "Utterances left out for being in another language: {:,}.",
        EXCLUDED: "Utterances left out for the code [+ exc]: {:,}.",
        REPEATED: "Repeated sentences that were counted only once: {:,}.",
    }
    yield from (text.format(totals[name]) for name, text in sentences.items() if totals[name])
    folders = defaultdict(set)
    for read in tally.transcripts:
        if read.utterances and read.corpus == UNKNOWN != read.child:
            folders[read.child].add(PurePath(read.file).parent)
    if scattered := sorted(name for name, own in folders.items() if len(own) > 1):
        yield (
            f"Files in several folders name {some(scattered, 5)} but no corpus, so each name is "
            "one child. If they are namesakes, add --path-pattern, such as '{corpus}/*/*'."
        )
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
