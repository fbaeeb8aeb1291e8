"""The one kind of utterance that every reader gives and every coder takes."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

_LAYERS = {
    "tag": "tags",
    "lemma": "lemmas",
    "features": "features",
    "relation": "tree",
    "head": "tree",
    "dependents": "tree",
}


class NotInTranscript(Exception):  # noqa: N818
    """A coder asked for something that the file doesn't give for this utterance."""

    def __init__(self, what: str) -> None:
        super().__init__(what)
        self.what = what  # "tags", "lemmas", "features", "tree" or "context"


class Token(NamedTuple):
    """A word apart from its sentence. Equal ones are shared, so they cost little to read."""

    text: str  # lower case, with English clitics split off: "one's" is "one" and "'s"
    tag: str  # a Universal Dependencies part of speech (NOUN, ADJ, ...); "" if there is none
    plural: bool | None = None  # None where the tags don't say
    source_tag: str = ""  # the file's own tag, such as "n:prop|Eve" or "part|break-PASTP"


class Word:
    """A word in its sentence, in Universal Dependencies' terms.

    Reading an attribute that the file doesn't give raises NotInTranscript.
    """

    __slots__ = ("position", "text", *_LAYERS)
    text: str  # lower case
    position: int  # in its utterance's words, from 0
    tag: str  # NOUN, VERB, ...
    lemma: str
    features: Mapping[str, str]  # such as {"Number": "Plur"}
    relation: str  # to its head, such as "nsubj" or "nmod:poss"
    head: "Word | None"  # None for the root
    dependents: "list[Word]"  # in the order spoken

    def __init__(
        self,
        text: str,
        position: int,
        tag: str = "",
        lemma: str = "",
        features: Mapping[str, str] | None = None,
    ) -> None:
        self.text, self.position = text, position
        if tag:
            self.tag = tag
        if lemma:
            self.lemma = lemma
        if features is not None:
            self.features = features

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            if name in _LAYERS:
                raise NotInTranscript(_LAYERS[name])
            known = ", ".join(("text", "position", *_LAYERS))
            raise AttributeError(f"a word has no {name!r}; it has {known}")

    def get(self, name: str, default: Any = None) -> Any:
        """An attribute, or `default` where the file doesn't give it."""
        try:
            return getattr(self, name)
        except NotInTranscript:
            return default

    def __eq__(self, other: object) -> bool:
        if isinstance(other, str):  # which would be false in silence
            raise TypeError(f"to compare a word with {other!r}, use its .text, .lemma or .tag")
        return self is other

    def __hash__(self) -> int:
        return hash(self.text)  # so that `word in {"it"}` gets as far as that error

    def __repr__(self) -> str:
        return f"Word({self.text!r})"


@dataclass(slots=True, eq=False)
class Utterance:
    line: int  # where it starts in its file
    speaker: str  # the code, such as MOT
    role: str  # such as Mother
    text: str  # for people to read
    tokens: tuple[Token, ...]  # without retracings, fillers or the final punctuation
    age: float | None = None  # the target child's, in months
    # "continues" the utterance before it, "starts" a transcript or an episode, or follows a "gap"
    # where speech is missing from the file.
    link: str = "continues"
    language: str = ""  # such as "eng"; "" where the file doesn't say
    read_words: Callable[[], Sequence[Word]] | None = field(default=None, repr=False)
    # The file's own spelling of the tree, such as its %gra tier; "" where that isn't at hand.
    source_tree: str = field(default="", repr=False)
    previous: "Utterance | None" = field(default=None, repr=False)
    number_before: int = field(default=0, repr=False)
    _words: Sequence[Word] | None = field(default=None, init=False, repr=False)

    @property
    def words(self) -> Sequence[Word]:
        """Worked out when first asked for, since lemmas, features and trees take time."""
        if self._words is None:
            if self.read_words:
                self._words = self.read_words()
            else:
                self._words = [Word(t.text, place, t.tag) for place, t in enumerate(self.tokens)]
        return self._words

    @words.setter
    def words(self, words: Sequence[Word] | None) -> None:
        self._words = words

    @property
    def before(self) -> "Sequence[Utterance]":
        """The earlier utterances in order, back to the start of the episode or the last gap."""
        if self.link == "gap":
            raise NotInTranscript("context")
        return _Earlier(self)


class _Earlier(Sequence[Utterance]):
    """Reaches back only as far as it is asked to, so that long transcripts take linear time."""

    def __init__(self, utterance: Utterance) -> None:
        self._utterance = utterance

    def __len__(self) -> int:
        return self._utterance.number_before

    def __reversed__(self) -> Iterator[Utterance]:
        earlier = self._utterance.previous
        while earlier is not None:
            yield earlier
            earlier = earlier.previous

    def __iter__(self) -> Iterator[Utterance]:
        return reversed(list(reversed(self)))

    def __getitem__(self, index: Any) -> Any:
        first = index.start if isinstance(index, slice) else index
        if -(first or 0) > len(self) > 0 and self[0].link == "gap":
            raise NotInTranscript("context")
        places = range(len(self))[index]
        if isinstance(places, int):
            return next(islice(reversed(self), len(self) - 1 - places, None))
        latest = list(islice(reversed(self), len(self) - min(places, default=len(self))))
        return [latest[len(self) - 1 - place] for place in places]


def is_tree(heads: Sequence[int]) -> bool:
    """Whether every word leads up to a root. `heads` are positions, and -1 for a root."""
    if min(heads, default=-1) < -1 or max(heads, default=-1) >= len(heads):
        return False
    above = [*heads, -1]
    for _ in range(len(heads).bit_length()):  # each round doubles the distance climbed
        above = [above[place] for place in above]
    return max(above) == -1
