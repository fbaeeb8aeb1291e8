"""What the spelling of English words tells, where a file leaves it unsaid."""

import re
from collections.abc import Iterable
from itertools import islice

from childsim.corpus.english import lexicon
from childsim.corpus.readers.mor import named

# Each personal pronoun's features, then its forms as subject, object and possessor.
_PERSONAL = {
    "Person=1 Number=Sing": ("I", "me", "my"),
    "Person=2": ("you", "you", "your"),
    "Person=3 Number=Sing Gender=Masc": ("he", "him", "his"),
    "Person=3 Number=Sing Gender=Fem": ("she", "her", "her"),
    "Person=3 Number=Sing Gender=Neut": ("it", "it", "its"),
    "Person=1 Number=Plur": ("we", "us", "our"),
    "Person=3 Number=Plur": ("they", "them", "their"),
}
PRONOUN_LEMMAS = {form.lower(): forms[0] for forms in _PERSONAL.values() for form in forms[:2]}
PRONOUN_FEATURES = {
    form.lower(): named(f"PronType=Prs {features}")
    for features, forms in _PERSONAL.items()
    for form in forms
}
CLITIC_LEMMAS = {"n't": "not", "'re": "be", "'m": "be", "'ll": "will", "'ve": "have", "'d": "would"}
CLITIC_LEMMAS |= {"na": "to", "ta": "to", "'": "'s"}
PENN_FEATURES = {
    tag: named(features)
    for tags, features in {
        "NN NNP": "Number=Sing",
        "NNS NNPS": "Number=Plur",
        "VB": "VerbForm=Inf",
        "VBP": "Tense=Pres VerbForm=Fin",
        "VBZ": "Number=Sing Person=3 Tense=Pres VerbForm=Fin",
        "VBD": "Tense=Past VerbForm=Fin",
        "VBG": "Tense=Pres VerbForm=Part",
        "VBN": "Tense=Past VerbForm=Part",
        "MD": "VerbForm=Fin",
        "JJ": "Degree=Pos",
        "JJR RBR": "Degree=Cmp",
        "JJS RBS": "Degree=Sup",
        "PRP": "PronType=Prs",
        "PRP$": "Poss=Yes PronType=Prs",
        "WP WDT WRB WP$": "PronType=Int",
        "CD": "NumType=Card",
    }.items()
    for tag in tags.split()
}
_COMMON_ENGLISH = lexicon.words("""
    the you it that this what and one ones 's n't is are your there here he she they we with want
    look see have yes yeah okay where not of my another
""")
_FUSED = {"gonna": 3, "wanna": 3, "gotta": 3, "cannot": 3}  # where UD splits them
_CLITIC = re.compile(r"(n't|'(?:s|re|ll|ve|d|m)|(?<=s)')$")


def split_clitics(text: str) -> list[str]:
    if text in _FUSED:
        return [text[: _FUSED[text]], text[_FUSED[text] :]]
    parts = [text]
    while len(parts) < 3 and (clitic := _CLITIC.search(parts[0], 1)):
        parts[:1] = parts[0][: clitic.start()], clitic[0]
    return parts


def english_share(words: Iterable[str], at_least: int) -> float | None:
    """The share of the commonest English words, which make up a third of real speech."""
    sample = list(islice(words, 5000))
    common = sum(word in _COMMON_ENGLISH for word in sample)
    return common / len(sample) if len(sample) >= at_least else None
