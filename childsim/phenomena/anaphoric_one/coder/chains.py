"""What a pronoun can reach through an earlier one (rule 4)."""

from dataclasses import dataclass

from childsim.corpus.english import lexicon
from childsim.phenomena.anaphoric_one.coder.candidates import Antecedent
from childsim.phenomena.anaphoric_one.coder.ranker import Chances

_NEGLIGIBLE = 0.05  # a chain weaker than this is not followed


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


def chains(link: Link, family: str, wants_another: bool) -> list[tuple[Antecedent, float]]:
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
