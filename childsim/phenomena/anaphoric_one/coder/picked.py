"""Rule 5 for an antecedent that a person picks on the review page, where words have no tags."""

import re

from childsim.corpus.english.classes import classes_of
from childsim.corpus.english.lexicon import meaning
from childsim.corpus.english.phrases import noun_phrases
from childsim.corpus.english.post_modifiers import LINKS
from childsim.corpus.utterance import Token


def has_modifier(antecedent: str, modifiers: str) -> bool | None:
    """None where the words alone don't settle it."""
    words = re.findall(r"'s\b|[\w+-]+", antecedent.lower().replace("’", "'"))
    classes = classes_of([Token(word, "NOUN") for word in words])
    phrase = next((each for each in noun_phrases(classes) if not each.embedded), None)
    if phrase is None or not {"IN", "WITH", "BE", "AND"}.isdisjoint(classes[: phrase.start]):
        return None
    if phrase.modifier(modifiers):
        return True
    if after := classes[phrase.head + 1 :]:  # which the person has taken into the phrase
        if after[0] in LINKS and modifiers != "adjectives":
            return True
        return None
    # An unlisted word may be an adjective, and "one" may stand for a noun that had one.
    unlisted = any(meaning(words[at]) == "unlisted" for at in (*phrase.compound, phrase.head))
    return None if (phrase.compound and unlisted) or classes[phrase.head] == "ONE" else False
