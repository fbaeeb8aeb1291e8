"""Measures the coder against labelled data and real speech. scripts/score-coder runs this."""

import argparse
import random
from collections import Counter, defaultdict
from dataclasses import replace
from functools import cache
from pathlib import Path

from childsim.corpus.coder import UNCODED
from childsim.corpus.english.tagger import add_tags, add_trees
from childsim.corpus.readers import Transcript, read_transcripts
from childsim.corpus.readers.selection import Selection
from childsim.phenomena.wh_dependencies.coder import dependencies

from . import labelled
from .labelled import DATA, by_sent_id, childes_file, grouped, rows
from .speech import code_transcript

HELD_OUT = ("Sarah", "Lily", "Roman")  # no rule for forms or wh-questions is fitted to their errors


@cache
def read(path):
    return read_transcripts(path.name, path.read_bytes())


def code(utterances, **choices):
    counted = [Selection().has_speaker(each.speaker, each.role) for each in utterances]
    return code_transcript(utterances, counted, **choices)


def mentions_by_line(path):
    found = defaultdict(list)
    for transcript in read(path):
        for mention in code(transcript.utterances).mentions:
            found[transcript.utterances[mention.utterance].line].append(mention)
    return found


def score_dialogues(data, name):
    """The number of labelled pronouns, and the lines of those given the wrong form or type."""
    found = mentions_by_line(data / "dialogues" / name)
    expected, wrong = rows(data / "dialogues" / "expected.csv"), []
    for row in expected:
        pronoun = row["pronoun"].removesuffix("'s")
        given = [(m.form, m.type) for m in found[int(row["line"])] if m.pronoun == pronoun]
        if given != [(row["form"], row["type"])]:
            wrong.append(f"{name}, line {row['line']}: {given}")
    return len(expected), wrong


def score_forms(data, held_out):
    """The same for the form of "one" in real speech. A token that isn't found is wrong."""
    expected = rows(data / "one-forms.csv")
    expected = [row for row in expected if row["file"].startswith(HELD_OUT) == held_out]
    files = {row["file"] for row in expected}
    found = {file: forms_by_sentence(data / "ud-childes" / file) for file in files}
    wrong = []
    for row in expected:
        given = found[row["file"]].get(int(row["line"]))
        if given != [row["form"]]:
            wrong.append(f"{row['file']}, line {row['line']}: {given}, not {row['form']}")
    return len(expected), wrong


def forms_by_sentence(path):
    return {
        line: [mention.form for mention in mentions if mention.pronoun in ("one", "ones")]
        for line, mentions in mentions_by_line(path).items()
    }


def wh_questions(data):
    """Held-out utterances, each with the path of its first wh-dependency or "" for none."""
    for name, labels in grouped(Path(__file__).with_name("wh_questions.csv")):
        sentences = by_sent_id(childes_file(data, name))
        yield from ((sentences[int(row["sent_id"])], row["path"]) for row in labels)


def parsed_by_spacy(utterances):
    bare = labelled.untagged(utterances)
    transcript = Transcript("", language="eng", utterances=bare)
    add_tags(transcript, "all")
    add_trees(transcript, "all")
    return bare


def wrong_paths(utterances, paths):
    """The labels of the questions whose first path the coder gets wrong."""
    found = (next((each.path for each in dependencies(u)), "") for u in utterances)
    return [path for path, given in zip(paths, found, strict=True) if given != path]


def closed_up(data):
    """Each real transcript with its gaps closed: real sentences, but a looser conversation."""
    for path in sorted((data / "ud-childes").glob("*.conllu")):
        for transcript in read(path):
            yield [replace(each, link="continues") for each in transcript.utterances]


def with_gaps(utterances, generator):
    """As in ud-childes, only one utterance in ten has the one before it."""
    return [each if generator.random() < 0.1 else replace(each, link="gap") for each in utterances]


def property_shares(transcripts, **choices):
    """Of the coded anaphors of each form, the share whose type has a property."""
    counts = Counter(
        (mention.form, mention.type)
        for utterances in transcripts
        for mention in code(utterances, **choices).mentions
        if mention.type != UNCODED
    )

    def share(forms, event):
        total = sum(count for (form, _), count in counts.items() if form in forms)
        return sum(counts[form, event] for form in forms) / total

    if choices.get("scheme") == "lwf":
        counts = Counter({key: n for key, n in counts.items() if key[1] != "uninformative"})
        return (share(("small", "whole"), "dir_ref_syn_amb"),)
    return share(("small",), "dir_ref_syn_amb"), share(("whole",), "indir_unamb")


def bare_per_modified(transcripts, modifiers="standard"):
    codings = [code(utterances, modifiers=modifiers) for utterances in transcripts]
    return sum(each.bare_nouns for each in codings) / sum(each.modified_nouns for each in codings)


def report_agreement(label, total, wrong, show):
    print(f"  {label}: {total - len(wrong)} of {total} ({1 - len(wrong) / total:.1%})")
    for error in wrong if show else ():
        print(f"    {error}")


def main():
    parser = argparse.ArgumentParser(prog="score-coder", description=__doc__.partition(".")[0])
    parser.add_argument("data", nargs="?", type=Path, default=DATA)
    parser.add_argument("--errors", action="store_true", help="list errors, except held-out ones")
    options = parser.parse_args()
    data = options.data
    if not (data / "one-forms.csv").exists():
        parser.error(f"{data} does not hold one-forms.csv, dialogues/ and ud-childes/")

    print("Form and type in invented dialogues")
    for name in ("mor.cha", "ud.cha"):
        report_agreement(name, *score_dialogues(data, name), options.errors)
    print("Form of 'one' in real speech")
    report_agreement("development files", *score_forms(data, held_out=False), options.errors)
    report_agreement("held-out files", *score_forms(data, held_out=True), show=False)

    print("Paths of held-out wh-questions")
    questions, paths = zip(*wh_questions(data), strict=True)
    for trees, parsed in (("gold", questions), ("spaCy's", parsed_by_spacy(questions))):
        wrong = wrong_paths(parsed, paths)
        for group, left_out in (
            ("any", {""}),
            ("not IP-VP", {"", "IP-VP"}),
            ("none", set(paths) - {""}),
        ):
            total, errors = ([p for p in some if p not in left_out] for some in (paths, wrong))
            report_agreement(f"{trees} trees, {group}", len(total), errors, show=False)

    transcripts = list(closed_up(data))
    print("m : n, with trees and without")
    treeless = [[replace(each, read_words=None) for each in some] for some in transcripts]
    for modifiers in ("adjectives", "standard", "compounds"):
        ratios = (bare_per_modified(each, modifiers) for each in (transcripts, treeless))
        print(f"  {modifiers}:", *(f"1 : {ratio:.1f}" for ratio in ratios))
    retagged = [
        labelled.retagged(labelled.Document("", some, {})).utterances for some in transcripts
    ]
    print(f"  standard, through spaCy: 1 : {bare_per_modified(retagged):.1f}")
    print("Shares with a property, gaps closed: small 'one', whole phrases, any 'one' under lwf")
    for window in (1, 2, 3, 5, 10):
        shares = property_shares(transcripts, window=window)
        shares += property_shares(transcripts, window=window, scheme="lwf")
        print(f"  window {window}:", *(f"{share:.1%}" for share in shares))
    for window in (1, 5):
        generator = random.Random(0)
        samples = (with_gaps(each, generator) for _ in range(30) for each in transcripts)
        shares = property_shares(samples, window=window)
        print(f"  window {window}, with gaps put back at random:", *(f"{s:.1%}" for s in shares))


if __name__ == "__main__":
    main()
