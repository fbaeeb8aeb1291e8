"""Dependency trees from %gra, in Universal Dependencies' terms.

Files since 2024 have UD's relations. Older ones have those of CLAN's parser, GRASP, where
copulas, prepositions and conjunctions are heads.
"""

from collections.abc import Sequence

from childsim.corpus.readers.grasp import Node, from_grasp, is_grasp
from childsim.corpus.utterance import Word, add_tree


def read_gra(gra: str, nodes: Sequence[Node], language: str) -> bool:
    """Gives each part of %mor its head and relation. False where %gra is no tree over them."""
    entries = [entry.split("|") for entry in gra.split()]
    # Either tier may lack the final punctuation.
    if len(entries) == len(nodes) - 1 and "|" not in nodes[-1].item:
        entries.append([str(len(nodes)), "0", "PUNCT"])
    elif len(entries) == len(nodes) + 1 and entries[-1][-1] == "PUNCT":
        entries.pop()
    if len(entries) != len(nodes):
        return False
    heads = {str(number): node for number, node in enumerate(nodes, start=1)}
    for node, entry in zip(nodes, entries, strict=True):
        if len(entry) != 3 or heads.get(entry[0]) is not node:
            return False
        if entry[1] != "0" and entry[1] not in heads:
            return False
        node.relation = entry[2].upper()
        node.head = (
            None if node.relation == "ROOT" and entry[0] == entry[1] else heads.get(entry[1])
        )
    if _has_cycle(nodes):
        return False
    if is_grasp(nodes):
        from_grasp(nodes, language)
    else:
        for node in nodes:
            node.relation = node.relation.lower().replace("-", ":")
    return True


def hang(words: Sequence[Word], own: Sequence[Node | None]) -> None:
    """Gives the words the tree of their `own` nodes. Omitted words and punctuation drop out."""
    places = {node: place for place, node in enumerate(own) if node}
    heads = {}
    for node in places:
        head = node.head
        while head and head not in places:
            head = head.head
        heads[node] = places[head] if head else -1
    tops = [node for node in places if heads[node] < 0]
    root = min(tops, key=lambda node: (node.relation != "root", node.tag != "VERB"))
    for node in tops:
        heads[node] = places[root]
        node.relation = "parataxis" if node.relation == "root" else node.relation
    heads[root], root.relation = -1, "root"
    links = [
        (heads[node], node.relation) if node else _unlisted(word, places[root])
        for word, node in zip(words, own, strict=True)
    ]
    for node, place in places.items():
        if node.retagged:
            words[place].tag = node.retagged
    add_tree(words, *zip(*links, strict=True))


def _unlisted(word: Word, root: int) -> tuple[int, str]:
    """A comma or a clitic that the tiers have no entry for."""
    if word.tag == "PUNCT":
        return root, "punct"
    if word.tag == "PART":
        return word.position - 1, {"'s": "case", "not": "advmod"}.get(word.lemma, "mark")
    return word.position - 1, "dep"


def _has_cycle(nodes: Sequence[Node]) -> bool:
    rooted: set[Node | None] = {None}
    for node in nodes:
        path = []
        above: Node | None = node
        while above and above not in rooted:
            path.append(above)
            above = above.head
            if len(path) > len(nodes):
                return True
        rooted.update(path)
    return False
