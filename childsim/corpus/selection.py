"""Whose speech is counted: by role, by the child's age, and only in English."""

import re
from collections.abc import Container, Iterable
from dataclasses import dataclass
from itertools import islice

from childsim.corpus.readers.transcript import UNKNOWN, Transcript, is_english
from childsim.errors import InputError
from childsim.tables import plain_name

NOT_CAREGIVERS = frozenset(
    plain_name(role)
    for roles in (
        "Target_Child Child Boy Girl Teenager Brother Sister Sibling Cousin Playmate",
        "Toy PlayRole Play_Role Non_Human Animal Media Environment LENA Text",
        UNKNOWN,
    )
    for role in roles.split()
)
_COMMON_ENGLISH = frozenset(
    re.findall(
        r"\S+",
        "the you it that this what and one ones 's n't is are your there here he she they we "
        "with want look see have yes yeah okay where not of my another",
    )
)


@dataclass(frozen=True)
class Selection:
    speakers: frozenset[str] = frozenset()  # roles or codes; none for all caregivers
    ages: tuple[int, int] | None = None  # completed months, both ends included

    @classmethod
    def parse(cls, speakers: Iterable[str] | str | None, ages: str | None) -> "Selection":
        listed = speakers if isinstance(speakers, str) else ",".join(speakers or ())
        names = frozenset(filter(None, map(plain_name, listed.split(","))))
        if ages is None:
            return cls(names)
        match = re.fullmatch(r"\s*(\d{1,4})\s*(?:[-–]\s*(\d{1,4})\s*)?", str(ages))
        if not match or int(match[1]) > int(match[2] or match[1]):
            raise InputError(f"ages {ages!r}: give whole months, the lower first, such as 14-18")
        return cls(names, (int(match[1]), int(match[2] or match[1])))

    def has_speaker(self, code: str, role: str, maybe_children: Container[str] = ()) -> bool:
        if self.speakers:
            return bool(self.speakers & {plain_name(code), plain_name(role)})
        return (
            plain_name(role) not in NOT_CAREGIVERS and code != "CHI" and code not in maybe_children
        )

    def has_age(self, months: float | None) -> bool:
        if self.ages is None:
            return True
        return months is not None and self.ages[0] <= months < self.ages[1] + 1


def why_not_english(transcript: Transcript) -> str:
    """Empty for English. Where the file names no language, its words decide."""
    if transcript.language:
        return "" if is_english(transcript.language) else f"its language is {transcript.language}"
    spoken = (word.text for utterance in transcript.utterances for word in utterance.tokens)
    words = list(islice(spoken, 5000))
    common = sum(word in _COMMON_ENGLISH for word in words)
    # They make up a third of real speech, and a short text has to lack them altogether.
    foreign = len(words) >= 8 and common < 0.04 * len(words)
    return "it has hardly any of the commonest English words" if foreign else ""
