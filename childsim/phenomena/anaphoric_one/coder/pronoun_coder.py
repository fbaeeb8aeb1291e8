"""The coder for anaphoric *one*, as the rest of childsim sees it."""

from collections.abc import Mapping, Sequence
from itertools import compress
from typing import Any

from childsim.corpus.coder import UNINFORMATIVE, Cells, CodedTranscript, CodedWord, Coder
from childsim.corpus.english.classes import NOUNS, classes_of
from childsim.corpus.english.trees import wants_tree
from childsim.corpus.utterance import Utterance
from childsim.errors import InputError, unknown
from childsim.phenomena.anaphoric_one.coder.antecedents import IN_A_GAP, Discourse
from childsim.phenomena.anaphoric_one.coder.candidates import spelled
from childsim.phenomena.anaphoric_one.coder.forms import ONE
from childsim.phenomena.anaphoric_one.coder.observations import Observation, observations
from childsim.phenomena.anaphoric_one.coder.picked import has_modifier
from childsim.phenomena.anaphoric_one.coder.ranker import trained
from childsim.phenomena.anaphoric_one.coder.schemes import verdict
from childsim.phenomena.anaphoric_one.types import TYPES, type_named

REVIEW_FROM = 0.25  # the doubt at which a row is marked for review


class PronounCoder(Coder):
    name = "anaphoric-one"
    types = ("dir_ref_syn_amb", "dir_syn_amb", "indir_unamb")  # all that a transcript can show
    language = "eng"
    word_column = "pronoun"
    columns = ("form", "negated", "own_modifier", "antecedent", "modifier")
    link_column = "antecedent"
    atypical_reasons = (IN_A_GAP.missing,)
    meanings = TYPES
    choices = {"window": 5, "modifiers": "standard", "scheme": "pearl-mis"}  # noqa: RUF012
    alternatives = {  # noqa: RUF012
        "window": (1, 2, 5, 10),  # how many utterances back an antecedent may be
        "modifiers": ("adjectives", "standard", "compounds"),
        "scheme": ("pearl-mis", "lwf"),
    }

    @property
    def rule(self) -> str:  # type: ignore[override]
        lwf = self.choices["scheme"] == "lwf"
        small = "Any anaphoric 'one'" if lwf else "'One' after its own determiner or adjective"
        others = "" if lwf else "other pronouns are indir_unamb if it has one, and "
        return (
            f"{small} is dir_ref_syn_amb if its antecedent has a modifier ('a red ball', 'the ball "
            f"in the corner') and dir_syn_amb if not; {others}all else is uninformative."
        )

    def code(self, utterances: Sequence[Utterance], counted: Sequence[bool]) -> CodedTranscript:
        window, modifiers = self.choices["window"], self.choices["modifiers"]
        discourse = Discourse(utterances, window, modifiers, trained())
        rows = [
            self._row(discourse, index, position, seen)
            for index, position, seen in observations(discourse, counted)
            if counted[index]
        ]
        return CodedTranscript(rows, _noun_totals(discourse, counted))

    def wants_tree(self, utterance: Utterance) -> bool:
        return wants_tree(utterance, classes_of(utterance.tokens))

    def _row(self, discourse: Discourse, index: int, position: int, seen: Observation) -> CodedWord:
        said, span, antecedent = discourse.utterances, seen.antecedent.span, ""
        if span:
            antecedent = spelled(said[span.utterance].tokens, range(span.start, span.stop))
        cells = {
            "pronoun": seen.pronoun,
            "form": seen.form.name,
            "negated": seen.negated,
            "own_modifier": seen.own_modifier,
            "antecedent": antecedent,
            "modifier": seen.antecedent.modifier,
        }
        tagged = bool(said[index].tokens[position].tag)
        after_gap = said[index].link == "gap" and discourse.window > 0
        kind, reason, doubt = verdict(seen, self.choices["scheme"], tagged, after_gap)
        return CodedWord(index, position, kind, reason, cells, doubt, doubt >= REVIEW_FROM)

    def stratum(self, cells: Cells) -> str:
        is_one = cells["pronoun"].removesuffix("'s") in ONE
        return f"{'one' if is_one else 'it'}, {cells['form']}"

    def types_in(self, stratum: str) -> tuple[str, ...]:
        pronoun, form = stratum.split(", ")
        lwf = self.choices["scheme"] == "lwf"
        if form == "none" or (lwf and pronoun != "one"):
            return ()
        return self.types[:2] if form == "small" or lwf else self.types[2:]

    def correction_holds(self, cells: Cells, made_under: Mapping[str, Any]) -> bool:
        """The schemes give different types to all but small *one*."""
        scheme = self.choices["scheme"]
        return made_under.get("scheme", scheme) == scheme or cells["form"] == "small"

    def type_with_link(self, cells: Cells, link: str) -> tuple[str, str] | None:
        types = self.types_in(self.stratum(cells))
        modified = has_modifier(link, self.choices["modifiers"]) if link else False
        if not types or modified is None or (modified and cells["own_modifier"]):  # rule 7
            return None
        with_property, without, *_ = (*types, UNINFORMATIVE)
        if modified:
            return with_property, "that antecedent mentions a property"
        return without, "that antecedent has no modifier" if link else "no antecedent was spoken"

    def check_row(self, cells: dict[str, str]) -> None:
        cells.update(pronoun=cells["pronoun"].lower(), form=cells["form"].lower())
        if cells["form"] not in ("none", "small", "whole"):
            raise unknown("form", cells["form"], ("none", "small", "whole"))

    def type_named(self, text: str) -> str:
        return type_named(text)

    def statistics(self, totals: Mapping[str, int]) -> dict[str, float]:
        modified, bare = totals.get("modified"), totals.get("bare")
        return {"bare_per_modified": bare / modified} if modified and bare else {}

    def summary(self, totals: Mapping[str, int], strata: Mapping[str, int]) -> dict[str, Any]:
        return {
            "pronouns": sum(strata.values()),
            "one_tokens": sum(n for stratum, n in strata.items() if stratum.startswith("one")),
            "modified_nouns": totals.get("modified", 0),
            "bare_nouns": totals.get("bare", 0),
            "bare_per_modified": self.statistics(totals).get("bare_per_modified"),
        }

    def describe(self, summary: Mapping[str, Any]) -> list[str]:
        lines = ["Tokens of one: {one_tokens:,}"]
        if summary["bare_per_modified"]:
            lines.append(
                "m : n = 1 : {bare_per_modified:.1f} "
                "({modified_nouns:,} modified, {bare_nouns:,} bare)"
            )
        return [line.format(**summary) for line in lines]

    def checked(self, choice: str, value: Any) -> Any:
        if choice != "window":
            return super().checked(choice, value)
        if value < 0:
            raise InputError(f"window {value}: give a number of utterances, 0 or more")
        return int(value)


def _noun_totals(discourse: Discourse, counted: Sequence[bool]) -> dict[str, int]:
    """Pearl & Mis's m and n: the noun phrases with a modifier, and without."""
    said = compress(zip(discourse.classes, discourse.phrases, strict=True), counted)
    modified = [
        bool(phrase.modifier(discourse.modifiers))
        for classes, phrases in said
        if phrases and "UNTAGGED" not in classes
        for phrase in phrases
        if classes[phrase.head] in NOUNS
    ]
    return {"modified": modified.count(True), "bare": modified.count(False)}
