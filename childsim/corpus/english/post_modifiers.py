"""Decides whether what follows a noun modifies it. Tags don't say, so the verb has to.

"In the box" modifies the ball in "see the ball in the box", but not in "put the ball in the box"
or "is the ball in the box?".
"""

from typing import NamedTuple

from childsim.corpus.english.classes import PREPOSITIONS, VERBS, Classes, two_before

LINKS = frozenset({"WHO", "THAT", "I", "HE", "IN", "WITH", "FOR", "TO", "PARTICIPLE"})
LONGEST = 40  # words in a modifier; looking further would make long utterances slow
_CLAUSE_ENDS = (",", "AND", "BUT")
_CLAUSE_OPENERS = ("", "ADV", *_CLAUSE_ENDS)
_OWNED = ("MY", "HER", "'S", "NAME")


class Host(NamedTuple):
    """The noun phrase that may be modified."""

    determiner: str  # the class of its first word
    role: str  # named, exists, subject, questioned, seen, fetched, had or acted on

    @property
    def definite(self) -> bool:
        return self.determiner in ("THE", "THAT", "THIS")


def end_of_post_modifier(
    classes: Classes, start: int, head: int, inner: tuple[int, int] | None
) -> int:
    """The position of its last word, or 0. `inner` is the start and head of the next phrase."""
    link, after = classes[head + 1], classes[head + 2]
    if link not in LINKS or classes[head] == "NAME":
        return 0
    if classes[start] in _OWNED and link != "WITH":  # "your milk in the cup" is picked out already
        return 0
    if classes[head] == "TIME" and link in ("I", "HE") and classes[start] != "THE":
        return 0  # "this time you do it"
    host = Host(classes[start], _role(classes, start, head))
    if link in PREPOSITIONS and inner and inner[0] == head + 2:
        is_time = "TIME" in (classes[head], classes[inner[1]])
        return inner[1] if not is_time and _takes_phrase(host, link, after) else 0
    if link == "WITH" and after in ("THIS", "THAT") and host.role in ("named", "seen"):
        return head + 2  # "a hat like that"
    rest = classes[head + 2 : head + LONGEST]
    if not _takes_clause(host, link, rest):
        return 0
    return head + 1 + next((at for at, name in enumerate(rest) if name in _CLAUSE_ENDS), len(rest))


def _role(classes: Classes, start: int, head: int) -> str:
    earlier, before = two_before(classes[max(start - 4, 0) : start])
    rest = classes[head : head + LONGEST]
    if before == "BE":
        if earlier in _CLAUSE_OPENERS and earlier != "ADV":  # but "where is", "here is"
            return "subject" if "BE" in rest or classes[-1] == "ADJ" else "questioned"
        return "exists" if earlier == "THERE" else "named"
    if before in ("THAT", "THIS", "IT") and earlier == "BE":  # "is that a ...?"
        return "named"
    if before == "THERE":
        return "exists"
    if before in _CLAUSE_OPENERS or before == "AUX":
        return "subject" if not VERBS.isdisjoint(rest[2:]) else "named"
    if before in ("SEE", "PREP", "WITH", "FOR"):  # "look at", "pick up", "play with"
        return "seen"
    return {"GET": "fetched", "ME": "fetched", "HAVE": "had"}.get(before, "acted on")


def _takes_phrase(host: Host, link: str, inner_determiner: str) -> bool:
    if link == "WITH":  # but not "a cookie with your milk" or "hit the nail with the hammer"
        return inner_determiner not in _OWNED and host.role not in ("acted on", "questioned")
    if link == "FOR":  # "that's a hat for the doll"
        return host.role == "named" and inner_determiner != "NAME"
    if link != "IN":
        return False
    if host.role in ("named", "subject"):
        return host.determiner != "NOUN"  # a child's "ball in box" is a sentence
    if host.role == "seen" and host.determiner == "A":  # but not "want a cookie in your hand?"
        return inner_determiner not in _OWNED
    return host.definite and host.role in ("seen", "fetched", "exists")


def _takes_clause(host: Host, link: str, rest: Classes) -> bool:
    after = rest[0]
    if link == "WHO":
        return True
    if link == "THAT":  # but not "see a ball that's nice", said without a pause
        if after == "BE":
            return host.definite and len(rest) > 1
        return after in VERBS or after in ("I", "HE", "NAME", "THE", "AUX")
    if link in ("I", "HE"):  # "the book you like", but not "shut the door, you'll wake him"
        is_complete = after == "BE" or "IT" in rest[:3] or "HER" in rest[:3]
        return host.definite and host.role != "acted on" and not is_complete
    if link == "PARTICIPLE":  # "that's a bear riding a bike", but not "where's the bear going?"
        return host.role in ("named", "exists") and not host.definite
    if link == "TO":  # "that's not a ball to throw"
        return host.role in ("named", "exists", "had") and not host.definite and after == "VERB"
    return link == "FOR" and after == "PARTICIPLE" and host.role == "named"  # "a knife for cutting"
