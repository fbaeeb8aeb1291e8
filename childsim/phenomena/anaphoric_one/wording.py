"""The words of an event. They come from a grammar, and only when someone looks."""

from functools import cache
from typing import Any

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


def derivation(event: Any) -> Any:
    """An NLTK tree. The event's `wording` chooses among each symbol's expansions."""
    from nltk import Nonterminal, Tree

    def expand(symbol: Any) -> Any:
        if isinstance(symbol, str):
            return symbol
        if symbol.symbol() == "Nbar":
            noun = Tree("N′", [Tree("N⁰", [event.noun])])
            return Tree("N′", [Tree("Adj", [event.modifier]), noun]) if event.modifier else noun
        options = _grammar().productions(lhs=symbol)
        chosen = options[event.wording % len(options)]
        return Tree(symbol.symbol(), [expand(part) for part in chosen.rhs()])

    start = event.form.title() + (event.pronoun.title() if event.form == "whole" else "")
    return expand(Nonterminal("Negated" if event.negated else start))


@cache
def _grammar() -> Any:
    from nltk import CFG

    return CFG.fromstring(GRAMMAR)
