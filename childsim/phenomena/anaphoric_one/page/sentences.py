"""From a student's sentence and a chosen scene to an event, through the coder of transcripts."""

import re
from dataclasses import dataclass
from itertools import groupby

from childsim.corpus.english import lexicon
from childsim.corpus.english.classes import DETERMINERS, classes_of
from childsim.corpus.utterance import Token, Utterance
from childsim.errors import InputError
from childsim.phenomena.anaphoric_one.coder.pronoun_coder import PronounCoder
from childsim.phenomena.anaphoric_one.events import NOUNS, Event, Thing

EXAMPLE = "Look, a red bottle! Do you see another one?"
# Whether each thing of the mentioned kind has the mentioned property.
SCENES = {
    "one with the property, and one without": (True, False),
    "only one with the property": (True,),
    "only one without the property": (False,),
    "nothing of that kind": (),
}
_PLURAL = r"(?<=ch|sh|.x|ss)es$|(?<=...)(?<![sui])s$"
_OPENERS = DETERMINERS | {"ADJ", "NUMBER", "OTHER", "HER"}  # of a noun phrase
_ADJECTIVE_ENDINGS = ("y", "ful", "ish", "ous", "less", "ed", "ing", "en")


@dataclass(frozen=True)
class TypedEvent(Event):
    utterance: str = ""
    why_no_property: str = ""  # where one was mentioned, but the pronoun can't take it in


def typed_event(text: str, scene: str) -> TypedEvent:
    """The event is the last pronoun's."""
    sentences = filter(None, map(_tokens, re.split(r"[.!?;]", text)))
    said = [Utterance(1, "MOT", "Mother", text, each) for each in sentences]
    coded = PronounCoder().choose(modifiers="adjectives").code(said, [True] * len(said))
    pronouns = [word for word in coded.words if word.cells["form"] != "none"]
    nouns = {token.text for each in said for token in each.tokens if token.tag == "NOUN"}
    phrase = str(pronouns[-1].cells["antecedent"]).lower().split() if pronouns else []
    heads = next((list(run) for is_noun, run in groupby(phrase, nouns.__contains__) if is_noun), [])
    if not heads:
        raise InputError(f"name a thing, then call it ‘one’ or ‘it’, as in: {EXAMPLE}")
    word, noun = pronouns[-1], re.sub(_PLURAL, "", re.sub("(?<=..)ies$", "y", heads[-1]))
    mentioned = str(word.cells["modifier"])
    modifier = mentioned if word.type in ("dir_ref_syn_amb", "indir_unamb") else None
    same = mentioned or "red"
    other_colour = "red" if same == "purple" else "purple"
    other = other_colour if same in lexicon.COLOURS else f"non-{same}"
    return TypedEvent(
        str(word.cells["pronoun"]),
        str(word.cells["form"]),
        noun,
        modifier,
        bool(word.cells["negated"]),
        tuple(Thing(noun, same if has else other) for has in SCENES[scene]),
        utterance=text.strip(),
        why_no_property=word.reason if mentioned and not modifier else "",
    )


def _tokens(sentence: str) -> tuple[Token, ...]:
    """The coder knows function words and common adjectives. Other words go by their place."""
    words = re.findall(r"\w+(?=n't)|n't|'\w+|\w[\w-]*|,", sentence.lower().replace("’", "'"))
    classes = [classes_of([Token(word, "NOUN")])[0] for word in words]
    tags = ["ADJ" if each == "ADJ" else "VERB" if each == "NOUN" else "X" for each in classes]
    for is_open, run in groupby(range(len(words)), lambda at: classes[at] == "NOUN"):
        places = list(run)
        start, end = places[0], places[-1] + 1
        opened = start and (classes[start - 1] in _OPENERS or words[start - 1] == "little")
        if not (is_open and opened):
            continue
        if classes[end : end + 1] == ["ONE"]:
            tags[start:end] = ["ADJ"] * len(places)
        else:
            is_subject = words[0] not in ("a", "an") and _OPENERS.issuperset(classes[:start])
            tags[start:end] = _tags(words[start:end], is_subject)
    plurals = [bool(re.search(_PLURAL, word)) for word in words]
    return tuple(
        Token(word, tag, (plural or word in lexicon.PLURALS) if tag == "NOUN" else None)
        for word, tag, plural in zip(words, tags, plurals, strict=True)
    )


def _tags(words: list[str], is_subject: bool) -> list[str]:
    """For the unfamiliar words of a noun phrase, and any verb that follows it."""
    known = [word in NOUNS or lexicon.is_animate(word) for word in words]
    if any(known):
        head = max(at for at, is_noun in enumerate(known) if is_noun)
    elif not is_subject or all(word.endswith(_ADJECTIVE_ENDINGS) for word in words[:-1]):
        head = len(words) - 1
    else:
        raise InputError(f"which is the noun in ‘{' '.join(words)}’? Use one of those words only")
    return (
        ["NOUN" if each else "ADJ" for each in known[:head]]
        + ["NOUN"]
        + ["VERB"] * len(words[head + 1 :])
    )
