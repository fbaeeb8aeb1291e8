"""The words of an event. They come from a grammar, and only when someone looks."""

from typing import Any

Tree = tuple[Any, ...]  # a label, and then each daughter: a tree or some words

RULES = {
    "Small": ("Mention", "Ask", "another", "one", "?"),
    "Negated": ("Mention", "Deny", "another", "one", "."),
    "WholeOne": ("Mention", "Do you want", "one", "?"),
    "WholeIt": ("Mention", "Offer", "it", "?"),
    "Unparsable": ("Mention", "Garble", "one", "."),
}
MENTIONS = (("Look,", "!"), ("Here is", "."), ("Jack wants", "."), ("Lily has", "."))
PHRASES = {
    "Ask": ("Do you see", "Can you find", "Does Lily have", "Is there"),
    "Deny": ("I don't see", "There isn't", "Lily doesn't have", "Jack can't find"),
    "Offer": ("Do you like", "Do you want", "Can you reach", "Do you see"),
    "Garble": ("You must be need", "You is want", "He do has", "We be get"),
}


def derivation(event: Any) -> Tree:
    """The event's `wording` chooses among each symbol's expansions."""

    def expand(symbol: str) -> Tree | str:
        if symbol == "Mention":
            before, after = MENTIONS[event.wording % len(MENTIONS)]
            return symbol, before, noun_phrase(event), after
        if symbol in PHRASES:
            return symbol, PHRASES[symbol][event.wording % len(PHRASES[symbol])]
        return symbol

    start = event.form.title() + (event.pronoun.title() if event.form == "whole" else "")
    start = "Negated" if event.negated else start
    return start, *map(expand, RULES[start])


def noun_phrase(event: Any, *, in_dp: bool = False) -> Tree:
    noun = ("N′", ("N⁰", event.noun))
    parts = (("Adj", event.modifier), noun) if event.modifier else (noun,)
    if in_dp:
        return "DP", ("D", "a"), ("NP", *parts)
    return "NP", ("Det", "a"), ("N′", *parts) if event.modifier else noun


def leaves(tree: Tree | str) -> list[str]:
    return [tree] if isinstance(tree, str) else [w for part in tree[1:] for w in leaves(part)]


def for_nltk(tree: Tree | str) -> Any:
    import nltk  # which takes a second

    return tree if isinstance(tree, str) else nltk.Tree(tree[0], [*map(for_nltk, tree[1:])])
