"""Sorts words into the classes that the grammar is written in.

Tags are unreliable on closed-class words, so those go by their spelling. A class named like a
word holds the words that behave like it: IN has "on" and "under" too.
"""

from collections.abc import Sequence

from childsim.corpus.english import lexicon
from childsim.corpus.memo import Memo
from childsim.corpus.utterance import Token

Classes = tuple[str, ...]

_MEMBERS = {
    "A": "a an another each every either neither which whichever some any",
    "THE": "the",
    "THIS": "this these those dis dese dose",
    "THAT": "that dat",
    "MY": "my your his our their its whose",
    "HER": "her",
    "NUMBER": """zero two three four five six seven eight nine ten eleven twelve thirteen fourteen
        fifteen sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty
        ninety hundred thousand""",
    # Often tagged as adjectives, but they count or pick out, and name no property.
    "OTHER": """other nother more most many much few several enough less own same only whole such
        first third fourth fifth last next""",
    "VERY": "very really awfully",
    "ONE": "one ones",
    "I": "i you we",
    "HE": "he she they",
    "IT": "it him them",
    "ME": "me us mine yours something anything nothing everything somebody someone",
    "WHAT": "what",
    "WHO": "who",
    "FOR": "for",
    "NAME": "mom mommy momma mama mummy mum dad daddy papa",
    "OF": "of",
    "WITH": "with about",
    "IN": """in on under underneath behind beside near by inside into onto over from between above
        below against""",
    "TO": "to na ta",
    "VERB": "wan gon",  # of "wanna" and "gonna"
    "AND": "and or",
    "BUT": "but because cause if when so then",
    "NOT": "not n't never",
    "THERE": "there",
    "BE": "is are was were am be 're 'm",
    "AUX": "do does did could would should shall may might must 'll 'd ca wo",
    "HAVE": "have has had got 've",
    # After these, a phrase like "in the corner" usually says which thing is meant...
    "SEE": "see sees saw seen want wants wanted likes need needs find found remember mean",
    # ...and after these it does so if the thing is "the" one.
    "GET": "get gets fetch bring brought take took give gave wear choose",
    "ADV": """today tomorrow yesterday tonight here outside upstairs downstairs home away too again
        now please else just okay ok alright yes yeah oh uhhuh huh mhm hm uh um honey dear sweetie
        sweetheart darling god gosh xxx yyy www""",
    ",": ", ; : „ ‡ . ? !",
    # A question mark leaves the class to be settled by the neighbours.
    "'S?": "'s '",
    "SECOND?": "second",
    "WHILE?": "while",
    "LIKE?": "like",
    "LITTLE?": "little",
}
_BY_SPELLING = {word: name for name, text in _MEMBERS.items() for word in text.split()}
_BY_TAG = {
    "": "UNTAGGED",
    "NOUN": "NOUN",
    "PROPN": "NAME",
    "ADJ": "ADJ",
    "NUM": "NUMBER",
    "VERB": "VERB",
    "AUX": "AUX",
    "ADP": "PREP",
    "SCONJ": "BUT",
    "PUNCT": ",",
    "X": "X",  # such as a family's own word
}

ARTICLES = frozenset({"A", "THE", "MY"})
DETERMINERS = ARTICLES | {"THIS", "THAT"}
NOUNS = frozenset({"NOUN", "TIME"})
VERBS = frozenset({"VERB", "PARTICIPLE", "SEE", "GET", "HAVE", "BE"})
PREPOSITIONS = frozenset({"IN", "WITH", "TO", "FOR", "OF", "PREP"})

_UNSURE = frozenset(
    {"ADJ?", "PARTICIPLE?", "SOUND?", "EVENT?", *(name for name in _MEMBERS if name.endswith("?"))}
)
_HEADS = NOUNS | {"ONE"}
_BEFORE_PARTICIPLES = ARTICLES | {"ADJ", "ADJ?", "LITTLE?"}
_BEFORE_IS = frozenset({"THAT", "THIS", "IT", "HE", "ME", "WHAT", "WHO", "THERE", "ADV", "ONE"})


class Neighbours:
    """The words and classes around a position: 0 is the word itself, -1 the one before."""

    __slots__ = ("classes", "position", "words")

    def __init__(self, words: Sequence[Token], classes: Sequence[str], position: int) -> None:
        self.words, self.classes, self.position = words, classes, position

    def text(self, step: int) -> str:
        at = self.position + step
        return self.words[at].text if 0 <= at < len(self.words) else ""

    def kind(self, step: int) -> str:
        at = self.position + step
        return self.classes[at] if 0 <= at < len(self.classes) else ""

    def skipping(self, kinds: Sequence[str], direction: int) -> int:
        """The step to the nearest word that is none of these kinds."""
        step = direction
        while self.kind(step) in kinds:
            step += direction
        return step


def two_before(leading: Classes) -> tuple[str, str]:
    """The last two classes, passing over "not"; "" where there are fewer."""
    *_, earlier, before = "", "", *[name for name in leading if name != "NOT"]
    return earlier, before


def classes_of(words: Sequence[Token]) -> Classes:
    classes = tuple(map(_CLASS_ALONE.__getitem__, words))
    if _UNSURE.isdisjoint(classes):
        return classes
    settled = list(classes)
    for position in reversed(range(len(words))):  # what follows a word decides most
        if classes[position] in _UNSURE:
            settled[position] = _class_in_context(Neighbours(words, settled, position))
    return tuple(settled)


def _class_alone(word: Token) -> str:
    text = word.text
    if text == "'s" and word.tag in ("AUX", "VERB"):
        return "BE"
    if text in _BY_SPELLING:
        return _BY_SPELLING[text]
    if text in lexicon.TIMES:
        return "TIME"
    if text in lexicon.ADJECTIVES and word.tag != "PROPN":
        return "ADJ"
    if text in lexicon.ADJECTIVES_BEFORE_NOUNS:
        return "ADJ?"
    if word.tag == "VERB" and text.endswith(("ed", "en", "ing")):
        return "PARTICIPLE?"
    if text in lexicon.SOUNDS and word.tag in ("NOUN", "PROPN", "ADJ", "X"):
        return "SOUND?"
    if text in lexicon.EVENTS and word.tag == "NOUN":
        return "EVENT?"
    if word.tag in ("ADJ", "ADV", "INTJ", "X") and lexicon.meaning(text) in ("creature", "thing"):
        return "NOUN"  # MOR derives "doggy" like "foggy"
    return _BY_TAG.get(word.tag, "ADV")


_CLASS_ALONE = Memo(_class_alone)


def _class_in_context(near: Neighbours) -> str:
    word, following = near.words[near.position], near.text(1)
    before, own = near.kind(-1), near.kind(0)
    modifies = near.kind(near.skipping(("ADJ", "OTHER", "VERY"), 1)) in _HEADS
    if own == "'S?":
        return "'S" if modifies and before not in _BEFORE_IS else "BE"
    if own == "SECOND?":
        return "OTHER" if modifies else "TIME"
    if own == "LIKE?":
        return "WITH" if before == "NOUN" and near.kind(1) in ("THIS", "THAT") else "SEE"
    if own == "LITTLE?":  # "a little milk" and "a little more" are amounts
        is_amount = not modifies or following in lexicon.MASS_NOUNS or following == "more"
        return "OTHER" if near.text(-1) == "a" and is_amount else "ADJ"
    if own == "SOUND?":  # "a loud bang", but not "the drum goes bang" or "the car vroom"
        return "NOUN" if before in _BEFORE_PARTICIPLES else "ADV"
    if own == "EVENT?":  # "a big hop", but "does the rabbit hop?"
        return "VERB" if lexicon.meaning(near.text(-1)) in ("creature", "thing") else "NOUN"
    if own == "WHILE?":
        return "TIME" if before in ("A", "ADJ", "LITTLE?") else "BUT"
    if own == "PARTICIPLE?":
        in_phrase = before in _BEFORE_PARTICIPLES or near.text(-1) == "other"
        if not (modifies and in_phrase):
            is_past = word.text.endswith(("ed", "en")) and word.text not in ("named", "called")
            return "VERB" if is_past else "PARTICIPLE"
        # "a sleeping baby" is asleep, but "a rocking chair" is a kind of chair.
        names_a_kind = word.text.endswith("ing") and not lexicon.is_animate(following)
        return "NOUN" if names_a_kind else "ADJ"
    if f"{word.text}+{following}" in lexicon.COMPOUNDS:
        return "NOUN"
    if modifies and (word.tag != "VERB" or before in DETERMINERS):
        return "ADJ"
    return "NOUN" if before in ARTICLES else _BY_TAG.get(word.tag, "ADV")  # "an orange"
