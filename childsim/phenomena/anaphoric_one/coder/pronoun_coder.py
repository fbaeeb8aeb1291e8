"""The coder for anaphoric *one*, as the rest of childsim sees it."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from operator import index
from typing import Any, get_args

from childsim.corpus.coder import UNINFORMATIVE, Cells, CodedTranscript, CodedWord, Coder
from childsim.corpus.english.classes import classes_of
from childsim.corpus.english.trees import wants_tree
from childsim.corpus.utterance import Utterance
from childsim.errors import unknown
from childsim.phenomena.anaphoric_one.coder.antecedents import IN_A_GAP
from childsim.phenomena.anaphoric_one.coder.forms import ONE
from childsim.phenomena.anaphoric_one.coder.picked import has_modifier
from childsim.phenomena.anaphoric_one.coder.records import Choices, Mention, Modifiers, Scheme
from childsim.phenomena.anaphoric_one.coder.transcript import code_transcript
from childsim.phenomena.anaphoric_one.types import TYPES, type_named


class PronounCoder(Coder):
    name = "anaphoric-one"
    types = ("dir_ref_syn_amb", "dir_syn_amb", "indir_unamb")  # all that a transcript can show
    language = "eng"
    word_column = "pronoun"
    columns = ("form", "negated", "own_modifier", "antecedent", "modifier")
    link_column = "antecedent"
    atypical_reasons = (IN_A_GAP.missing,)
    meanings = TYPES
    choices = asdict(Choices())
    alternatives = {  # noqa: RUF012
        "window": (1, 2, 5, 10),
        "modifiers": get_args(Modifiers),
        "scheme": get_args(Scheme),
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
        coding = code_transcript(utterances, counted, Choices(**self.choices))
        totals = {"modified": coding.modified_nouns, "bare": coding.bare_nouns}
        return CodedTranscript(list(map(self._row, coding.mentions)), totals)

    def wants_tree(self, utterance: Utterance) -> bool:
        return wants_tree(utterance, classes_of(utterance.tokens))

    def _row(self, mention: Mention) -> CodedWord:
        cells = {
            "pronoun": mention.pronoun,
            "form": mention.form,
            "negated": mention.negated,
            "own_modifier": mention.own_modifier,
            "antecedent": mention.antecedent,
            "modifier": mention.modifier,
        }
        return CodedWord(
            mention.utterance,
            mention.position,
            mention.type,
            mention.reason,
            cells,
            mention.doubt,
            mention.needs_review,
        )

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
        if choice == "window":
            return Choices(window=index(value)).window
        return super().checked(choice, value)
