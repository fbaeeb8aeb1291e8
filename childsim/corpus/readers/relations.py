"""Dependency trees from %gra, in Universal Dependencies' terms.

Files since 2024 have UD's relations. Older ones have those of CLAN's parser, GRASP, where
copulas, prepositions and conjunctions are heads.
"""

from collections.abc import Sequence
from functools import lru_cache

from childsim.corpus.memo import CACHED
from childsim.corpus.readers.grasp import Node, from_grasp, is_grasp
from childsim.corpus.utterance import Word, is_tree


def read_gra(gra: str, nodes: Sequence[Node], language: str) -> bool:
    """Gives each part of %mor its head and relation. False where %gra is no tree over them."""
    entries = list(map(_entry, gra.split()))
    # Either tier may lack the final punctuation.
    if len(entries) == len(nodes) - 1 and "|" not in nodes[-1].item:
        entries.append((len(entries), -1, "PUNCT", "punct"))
    elif len(entries) == len(nodes) + 1 and entries[-1][2] == "PUNCT":
        entries.pop()
    if len(entries) != len(nodes):
        return False
    places, heads, relations, ud_names = zip(*entries, strict=True)
    if places != tuple(range(len(nodes))) or not is_tree(heads):
        return False
    older = is_grasp(relations, nodes)
    for node, head, relation in zip(nodes, heads, relations if older else ud_names, strict=True):
        node.head, node.relation = nodes[head] if head >= 0 else None, relation
    if older:
        from_grasp(nodes, language)
    return True


@lru_cache(CACHED)
def _entry(text: str) -> tuple[int, int, str, str]:
    """Its place and its head's, from 0, and its relation in GRASP's and in UD's spelling."""
    try:
        number, head, relation = text.upper().split("|")
        place, above = int(number) - 1, int(head) - 1
    except ValueError:
        return -1, -1, "", ""
    is_root = relation == "ROOT" and place == above  # as some files write it
    return place, -1 if is_root else above, relation, relation.lower().replace("-", ":")


def hang(words: Sequence[Word], nodes: Sequence[Node]) -> None:
    """Gives the words the tree of their nodes. Omitted words and punctuation drop out."""
    heads: dict[Word, Word] = {}
    tops = []
    for node in nodes:
        if word := node.word:
            head = node.head
            while head and not head.word:
                head = head.head
            word.relation = node.relation
            if head and head.word:
                heads[word] = head.word
            else:
                tops.append(word)
    if not tops:
        return
    root = min(tops, key=lambda word: (word.relation != "root", word.get("tag") != "VERB"))
    for word in tops:
        heads[word] = root
        word.relation = "parataxis" if word.relation == "root" else word.relation
    for word in words:
        word.dependents = []
    root.head, root.relation = None, "root"
    for word in words:
        if word is not root:
            word.head = above = heads.get(word) or _unlisted(word, words, root)
            above.dependents.append(word)


def _unlisted(word: Word, words: Sequence[Word], root: Word) -> Word:
    """Relates a comma or a clitic that the tiers have no entry for, and gives its head."""
    if word.tag == "PUNCT":
        word.relation = "punct"
        return root
    of_particle = {"'s": "case", "not": "advmod"}.get(word.lemma, "mark")
    word.relation = of_particle if word.tag == "PART" else "dep"
    return words[word.position - 1]
