"""A pronoun's possible antecedents (rule 4), with the cues in where each stands to it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from childsim.corpus.english import lexicon
from childsim.phenomena.anaphoric_one.coder.candidates import Antecedent, Candidate
from childsim.phenomena.anaphoric_one.coder.cues import Cues
from childsim.phenomena.anaphoric_one.coder.ranker import Chances, Option

_MOST_OPTIONS = 30
_NEGLIGIBLE = 0.05  # a chain weaker than this is not followed
_BACK = [(f"utterances back: {count}",) for count in ("0", "1", "2", "3", "4", "5 or more")]
_PRONOUNS_SINCE = ["pronoun: the latest", "pronoun: the one before"]
_OTHER_KIND = {
    (True, False): "pronoun: 'one'",
    (False, True): "pronoun: not 'one'",
    (False, False): "pronoun: 'it' for 'he', or the reverse",
}


@dataclass(slots=True)
class Link:
    """An earlier pronoun, through which a later one can reach a noun."""

    utterance: int
    position: int
    family: str
    chances: Chances
    plural: bool = False  # "ones"
    itself: Antecedent | None = None  # if it has a modifier of its own: "the blue one"
    singles_out: bool = False  # "the blue one", "that one"


class Search(NamedTuple):
    """What is known of a pronoun before its antecedent is sought."""

    utterance: int
    family: str
    speaker: str
    wants_another: bool  # "another one"
    suited: frozenset[str]  # the nouns that suit its verb
    barred: str | None  # the noun that shares its clause
    predicate: str | None  # the noun in "it's a truck"
    earliest: int  # the first utterance within reach
    asked: int  # the latest "what's that?" before its utterance


def options(search: Search, heard: Iterable[Candidate | Link], speakers: list[str]) -> list[Option]:
    """Each noun phrase that fits, and each reached through a pronoun. `heard` runs backwards."""
    index, family, speaker, another, suited, barred, predicate, earliest, asked = search
    found: list[Option] = []
    pronouns = 0
    focal = ""  # the latest focal noun that fits
    for each in heard:
        said = each.utterance
        if said < earliest or len(found) >= _MOST_OPTIONS:
            break
        if isinstance(each, Candidate):
            if family not in each.antecedent.fits:
                continue
        elif pronouns == 2:
            continue
        placing: Cues = _BACK[index - said if index - said < 5 else 5]
        if said < asked:
            placing += ("before 'what's that?'",)
        if speakers[said] != speaker:
            placing += ("another speaker",)

        if isinstance(each, Link):
            own: Cues = (_PRONOUNS_SINCE[pronouns],)
            if each.family != family:
                own += (_OTHER_KIND[each.family == "one", family == "one"],)
            before = len(found)
            for reached, strength in _chains(each, family, another and index - said <= 1):
                if reached.noun == barred:
                    continue
                cues = own if reached.span else (*own, "pronoun: without antecedent")
                if focal and focal != reached.noun:
                    cues += ("pronoun: another thing named since",)
                if reached.noun in suited:
                    cues += ("suits the verb",)
                found.append((cues, placing, strength, reached))
            pronouns += len(found) > before
            continue

        noun = each.antecedent.noun
        if noun == barred:
            continue
        if focal and focal != noun:
            placing += ("another thing named since",)
        if noun == predicate:
            placing += ("the pronoun's predicate",)
        if noun in suited:
            placing += ("suits the verb",)
        found.append((each.cues, placing, 1.0, each.antecedent))
        if not focal and each.cues[-1] == "focal":
            focal = noun
    return found


def _chains(link: Link, family: str, wants_another: bool) -> list[tuple[Antecedent, float]]:
    """An earlier pronoun leads to its likeliest antecedent, and less surely to the runners-up."""
    found, best = [], link.chances[0][1]
    is_same = link.family == family != "one"
    for its, chance in link.chances:
        strength = (chance / best) ** 2
        if strength < _NEGLIGIBLE:
            break
        if reached := its if is_same else _through(link, its, family, wants_another):
            found.append((reached, strength))
    return found


def _through(link: Link, its: Antecedent, family: str, wants_another: bool) -> Antecedent | None:
    """What a pronoun reaches through an earlier one; None if the two can't be a chain."""
    if family == "one":
        if link.itself and wants_another:  # "a big one ... another one"
            return link.itself
        if link.singles_out:  # one thing from among others that share only the noun
            return its.noun_alone()
        if link.family in ("he", "she") and not its.span:
            return None
        return its if "one" in its.fits else None
    if link.family != "one":  # a toy animal may be "it" and then "he"
        is_either = "it" in (family, link.family) and "they" not in (family, link.family)
        is_toy = is_either and lexicon.meaning(its.noun) == "creature"
        return its if is_toy and family in its.fits else None
    if link.plural != (family == "they"):
        return None
    if family in ("he", "she") and not lexicon.is_animate(its.noun):
        return None
    return link.itself or its
