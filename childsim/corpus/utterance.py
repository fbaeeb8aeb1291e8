"""The one kind of utterance that every reader gives and the coder takes."""

from typing import NamedTuple


class Word(NamedTuple):
    """A word as spoken, with clitics split off: "one's" is "one" and "'s"."""

    text: str  # lower case
    tag: str  # a Universal Dependencies part of speech (NOUN, ADJ, ...); "" if there is none
    plural: bool | None = None  # None where the tags don't say
    source_tag: str = ""  # the file's own tag, such as "n:prop|Eve" or "part|break-PASTP"


class Utterance(NamedTuple):
    line: int  # where it starts in its file
    speaker: str  # the code, such as MOT
    role: str  # such as Mother
    text: str  # for people to read
    words: tuple[Word, ...]  # without retracings, fillers' marks or the final punctuation
    age_months: float | None = None  # the target child's
    # "continues" the utterance before it, "starts" a transcript or an episode, or follows a "gap"
    # where speech is missing from the file.
    link: str = "continues"
