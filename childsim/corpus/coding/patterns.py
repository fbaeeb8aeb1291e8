"""A coder whose types are declared by TGrep2 patterns, which NLTK matches.

Each word is a node, named for its relation to its head. Under it are its dependents and, in its
own place among them, what is known of it: VERB, "text=ran", "lemma=run", "Tense=Past".
"""

import re
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from typing import Any, NamedTuple

from childsim.corpus.coding.own_coder import FunctionCoder
from childsim.corpus.english import lexicon
from childsim.corpus.readers.mor import UD_TAGS
from childsim.corpus.utterance import Utterance, Word
from childsim.errors import InputError

RELATIONS = lexicon.words("""
    acl advcl advmod amod appos aux case cc ccomp clf compound conj cop csubj dep det discourse
    dislocated expl fixed flat goeswith iobj list mark nmod nsubj nummod obj obl orphan parataxis
    punct reparandum root vocative xcomp
""")  # Universal Dependencies' own list
WORD = "word"  # names every node instead, in patterns that need no tree

Patterns = tuple[tuple[str, str], ...]  # each type, and its pattern

_FACT = re.compile(r"\^?(text|lemma|relation|[A-Z][\w\[\]]*)=")


class _Compiled(NamedTuple):
    tests: dict[str, Callable[[Any], bool]]
    needs: frozenset[str]  # of "tree", "word", "tag", "text", "lemma", "relation" and "features"


class PatternCoder(FunctionCoder):
    """Gives each word the first type whose pattern it matches."""

    def __init__(self, patterns: Mapping[str, str], name: str = "patterns") -> None:
        super().__init__(_Matcher(tuple(patterns.items())), name, patterns)
        _compile(tuple(patterns.items()))


@dataclass(frozen=True)
class _Matcher:
    """A class, so that the cache can see the patterns that it holds."""

    patterns: Patterns

    def __call__(self, utterance: Utterance) -> Iterator[tuple[Word, str, str]]:
        tests, needs = _compile(self.patterns)
        nodes = _nodes(utterance.words, needs)
        for word in utterance.words:
            for kind, pattern in self.patterns:
                if any(map(tests[kind], nodes[word.position])):
                    yield word, kind, pattern
                    break


def _nodes(words: Sequence[Word], needs: frozenset[str]) -> dict[int, list[Any]]:
    """By position: the word's node, then those of its facts."""
    from nltk.tree import ParentedTree

    nodes = {}

    def node(word: Word) -> Any:
        facts = [ParentedTree(fact, []) for fact in _facts(word, needs)]
        if "tree" in needs:
            before = [node(each) for each in word.dependents if each.position < word.position]
            after = [node(each) for each in word.dependents if each.position > word.position]
            tree = ParentedTree(word.relation.partition(":")[0], [*before, *facts, *after])
        else:
            tree = ParentedTree(WORD, facts)
        nodes[word.position] = [tree, *facts]
        return tree

    ParentedTree("", [node(word) for word in words if "tree" not in needs or word.head is None])
    return nodes


def _facts(word: Word, needs: frozenset[str]) -> Iterator[str]:
    """Only those that a pattern asks about, so that a file need not give the others."""
    yield f"text={word.text}"
    if "tag" in needs:
        yield word.tag
    if "lemma" in needs:
        yield f"lemma={word.lemma.lower()}"
    if "relation" in needs:
        yield f"relation={word.relation}"
    if "features" in needs:
        for name, values in word.features.items():
            yield from (f"{name}={value}" for value in values.split(","))


@cache
def _compile(patterns: Patterns) -> _Compiled:
    from nltk import tgrep
    from pyparsing import ParseBaseException

    tests, needs = {}, set()
    for kind, pattern in patterns:
        try:
            with warnings.catch_warnings(action="ignore"):  # pyparsing's, about NLTK's old names
                tests[kind], tokens = tgrep.tgrep_compile(pattern), tgrep.tgrep_tokenize(pattern)
            needs |= {need for token in tokens for need in _needs(token)}
        except ParseBaseException as error:
            raise InputError(
                f"the pattern for {kind} can't be read from {pattern[error.loc :][:30]!r} on; "
                'check its brackets, and put quotes around a fact such as "lemma=be"'
            ) from None
        except Exception as error:  # NLTK also asserts, and lets the errors of re and int through
            cause = " ".join(str(error).split()) or "it can't be read; check its operators"
            raise InputError(f"the pattern for {kind}: {cause}") from None
    if {"tree", WORD} <= needs:
        raise InputError(f"patterns name words either by their relations or as '{WORD}', not both")
    return _Compiled(tests, frozenset(needs))


def _needs(token: str) -> list[str]:
    """A name that no node can have would match nothing in silence, so it is refused."""
    if token[0] in "=;":
        raise InputError("labels (=) and macros (;) are not supported; write a coder in Python")
    if token[0] in "<>.,$%()[]|&!:'" or token in ("*", "__"):
        return []
    name = token.removeprefix("i@").strip('"/')
    if fact := _FACT.match(name):
        value = name[fact.end() :]
        if fact[1] in ("text", "lemma") and token[0] == '"' and value != value.lower():
            raise InputError(f"write {token} in lower case")
        if fact[1] == "relation":
            return ["relation", "tree"]
        return [fact[1] if fact[1].islower() else "features"]
    if name in UD_TAGS:
        return ["tag"]
    if name in (*RELATIONS, WORD):
        return [WORD if name == WORD else "tree"]
    known = {each.lower(): each for each in (*UD_TAGS, *RELATIONS, WORD)}
    close = get_close_matches(name.lower(), known, n=1, cutoff=0.75)
    raise InputError(
        f"{name} is no relation or tag"
        + (f"; did you mean {known[close[0]]}? " if close else ". ")
        + 'Other facts go in quotes: "text=dogs", "lemma=dog", "Number=Plur"'
    )
