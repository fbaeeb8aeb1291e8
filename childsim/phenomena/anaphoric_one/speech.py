"""The words of an event. They come from a grammar, and only when someone looks."""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from childsim.learning.phenomenon import Phenomenon
from childsim.phenomena.anaphoric_one.events import Event

GRAMMAR = """
    Small -> Mention Ask 'another' 'one' '?'
    Negated -> Mention Deny 'another' 'one' '.'
    WholeOne -> Mention 'Do you want' 'one' '?'
    WholeIt -> Mention Offer 'it' '?'
    Unparsable -> Mention Garble 'one' '.'
    Mention -> 'Look,' NP '!' | 'Here is' NP '.' | 'Jack wants' NP '.' | 'Lily has' NP '.'
    Ask -> 'Do you see' | 'Can you find' | 'Does Lily have' | 'Is there'
    Deny -> "I don't see" | "There isn't" | "Lily doesn't have" | "Jack can't find"
    Offer -> 'Do you like' | 'Do you want' | 'Can you reach' | 'Do you see'
    Garble -> 'You must be need' | 'You is want' | 'He do has' | 'We be get'
    NP -> Det Nbar
    Det -> 'a'
"""


@dataclass(frozen=True)
class SpokenEvent(Event):
    @cached_property
    def tree(self) -> Any:
        """The derivation, as an NLTK tree. `wording` chooses among each symbol's expansions."""
        from nltk import Nonterminal, Tree

        def expand(symbol: Any) -> Any:
            if isinstance(symbol, str):
                return symbol
            if symbol.symbol() == "Nbar":
                noun = Tree("N′", [Tree("N⁰", [self.noun])])
                return Tree("N′", [Tree("Adj", [self.modifier]), noun]) if self.modifier else noun
            options = _grammar().productions(lhs=symbol)
            chosen = options[self.wording % len(options)]
            return Tree(symbol.symbol(), [expand(part) for part in chosen.rhs()])

        start = self.form.title() + (self.pronoun.title() if self.form == "whole" else "")
        return expand(Nonterminal("Negated" if self.negated else start))

    @cached_property
    def utterance(self) -> str:
        return "".join(word if word in "!?." else f" {word}" for word in self.tree.leaves()).strip()


@cache
def _grammar() -> Any:
    from nltk import CFG

    return CFG.fromstring(GRAMMAR)


def spoken(phenomenon: Phenomenon, kind: str) -> list[Any]:
    """The events of one type that a caregiver chooses among."""
    events = phenomenon.examples[kind]
    return events if phenomenon.declared else [SpokenEvent(**vars(event)) for event in events]
