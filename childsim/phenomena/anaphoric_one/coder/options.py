"""A pronoun's possible antecedents (rule 4), with the cues in where each stands to it."""

from collections.abc import Iterable
from typing import NamedTuple

from childsim.phenomena.anaphoric_one.coder.candidates import Candidate
from childsim.phenomena.anaphoric_one.coder.chains import Link, chains
from childsim.phenomena.anaphoric_one.coder.noun_cues import Cues
from childsim.phenomena.anaphoric_one.coder.ranker import Option

_MOST_OPTIONS = 30
_BACK = [(f"utterances back: {count}",) for count in ("0", "1", "2", "3", "4", "5 or more")]
_PRONOUNS_SINCE = ["pronoun: the latest", "pronoun: the one before"]
_OTHER_KIND = {
    (True, False): "pronoun: 'one'",
    (False, True): "pronoun: not 'one'",
    (False, False): "pronoun: 'it' for 'he', or the reverse",
}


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
            for reached, strength in chains(each, family, another and index - said <= 1):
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
