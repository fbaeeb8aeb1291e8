"""From GRASP's trees, where function words are heads, to Universal Dependencies' trees."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from childsim.corpus.utterance import Word

_PLAIN = {
    "root": "ROOT INCROOT",
    "nsubj": "SUBJ",
    "csubj": "CSUBJ XSUBJ",
    "expl": "ESUBJ",
    "obj": "OBJ OBJ2",
    "ccomp": "COBJ CPRED",
    "xcomp": "XCOMP XPRED PRED SRL",
    "advcl": "CJCT XJCT",
    "acl": "XMOD",
    "aux": "AUX",
    "advmod": "NEG",
    "mark": "INF CPZR",
    "compound:prt": "PTL",
    "vocative": "VOC",
    "parataxis": "TAG",
    "dislocated": "TOP",
    "appos": "APP",
    "flat": "NAME DATE",
    "conj": "CONJ COORD ENUM",
    "case": "POSS",
    "punct": "PUNCT LP BEGP ENDP",
    "dep": "OM",
}
_RENAMED = {old: new for new, olds in _PLAIN.items() for old in olds.split()}
_ADJUNCTS = ("JCT", "NJCT", "LOC", "IOBJ", "POBJ", "CPOBJ")
_MODIFIERS = ("MOD", "POSTMOD", "DET", "QUANT", "PQ")
_ASIDES = ("COM", "BEG", "END")
_ALL = {*_RENAMED, *_ADJUNCTS, *_MODIFIERS, *_ASIDES, "COMP", "CMOD", "LINK"}
_ALSO_IN_UD = {"ROOT", "OBJ", "IOBJ", "CSUBJ", "XCOMP", "AUX", "DET", "CONJ", "PUNCT"}
_NOMINAL = ("NOUN", "PROPN", "PRON", "NUM")
_VERBAL = ("VERB", "AUX")
_FRONTED = ("here", "there", "where", "what", "who", "how", "which", "whose")


@dataclass(slots=True, eq=False)
class Node:
    tag: str
    lemma: str
    item: str = ""  # as %mor has it
    relation: str = ""  # upper case while it is GRASP's
    head: "Node | None" = None
    word: Word | None = None  # None for what was not said, and for punctuation

    @property
    def category(self) -> str:
        return self.item.partition("|")[0]

    def retag(self, tag: str) -> None:
        if self.word:
            self.word.tag = tag


def is_grasp(relations: Sequence[str], nodes: Sequence[Node]) -> bool:
    if not _ALSO_IN_UD.issuperset(relations):
        return any(map(_only_in_grasp, relations))
    # With so few relations, only MOR's subcategories tell: UD's tags have none.
    return any(":" in node.category for node in nodes)


@lru_cache(1024)
def _only_in_grasp(relation: str) -> bool:
    return relation not in _ALSO_IN_UD and _ALL.issuperset(relation.split("-"))


def from_grasp(nodes: Sequence[Node], language: str) -> None:
    tree = _Tree(nodes)
    for node in nodes:
        if "-" in node.relation:  # QUANT-OBJ is a quantifier that stands for a missing object
            first, _, last = node.relation.partition("-")
            node.relation = last if last in _ALL else first
    for head in _heads_of(nodes, "COORD"):
        tree.demote_conjunction(head)
    for head in _heads_of(nodes, "POBJ", "CPOBJ"):
        tree.demote_preposition(head)
    for node in nodes:
        if node.relation in ("SRL", "AUX"):
            tree.promote_first_verb(node)
    predicates = {node for node in nodes if node.relation == "PRED"}
    for node, relation in [(node, tree.relation_of(node)) for node in nodes]:
        node.relation = relation
    for node in nodes:
        is_copula = node.lemma == "be" if language == "eng" else "cop" in node.category
        if is_copula and node.relation != "aux":
            tree.demote_copula(node, predicates)
    for node in nodes:
        if node.relation in ("conj", "cc", "aux"):
            tree.tidy(node)


def _heads_of(nodes: Sequence[Node], *relations: str) -> Iterable[Node]:
    return dict.fromkeys(node.head for node in nodes if node.head and node.relation in relations)


class _Tree:
    def __init__(self, nodes: Sequence[Node]) -> None:
        self.place = {node: place for place, node in enumerate(nodes)}
        self.below: dict[Node | None, list[Node]] = {node: [] for node in (None, *nodes)}
        for node in nodes:
            self.below[node.head].append(node)

    def under(self, head: Node | None, *relations: str) -> list[Node]:
        found = [node for node in self.below[head] if node.relation in relations]
        return sorted(found, key=self.place.__getitem__) if len(found) > 1 else found

    def precedes(self, node: Node, other: Node) -> bool:
        return self.place[node] < self.place[other]

    def attach(self, node: Node, head: Node | None, relation: str = "") -> None:
        self.below[node.head].remove(node)
        self.below[head].append(node)
        node.head, node.relation = head, relation or node.relation

    def swap(
        self, head: Node, new: Node, relation: str, moved: Iterable[Node] | None = None
    ) -> None:
        """A dependent takes its head's place and dependents, and the head hangs on it."""
        self.attach(new, head.head, head.relation)
        for node in list(self.below[head] if moved is None else moved):
            self.attach(node, new)
        self.attach(head, new, relation)

    def demote_conjunction(self, node: Node) -> None:
        """A conjunction heads both conjuncts in older files, and only the second in later ones."""
        if node.tag in ("CCONJ", "SCONJ") and (conjuncts := self.under(node, "COORD")):
            self.swap(node, conjuncts[0], "cc")

    def demote_preposition(self, node: Node) -> None:
        if objects := self.under(node, "POBJ", "CPOBJ"):
            is_clause = objects[0].relation == "CPOBJ" or objects[0].tag in _VERBAL
            self.swap(node, objects[0], "mark" if is_clause else "case")

    def promote_first_verb(self, node: Node) -> None:
        """In UD the first verb is the head of "come see" and of "have to go"."""
        head = node.head
        if head is None or not self.precedes(node, head):
            return
        markers = self.under(node, "INF") + self.under(head, "INF")
        to = [each for each in markers if self.place[each] == self.place[node] + 1]
        if node.relation == "SRL" or to:
            earlier = [each for each in self.below[head] if self.precedes(each, node)]
            self.swap(head, node, "XCOMP", earlier)
            node.retag("VERB")
            for marker in to:
                self.attach(marker, head)

    def relation_of(self, node: Node) -> str:
        old, tag, head = node.relation, node.tag, node.head
        of_noun = head is not None and head.tag in _NOMINAL
        if old.islower():
            return old
        if old in _ASIDES:
            return "vocative" if tag in ("PROPN", "NOUN") else "discourse"
        if head is None:
            return "punct" if old == "PUNCT" else "root"
        if old in ("OBJ", "OBJ2") and node in self.under(head, "OBJ", "OBJ2")[:-1]:
            return "iobj"
        if old in ("CONJ", "COORD") and tag == "CCONJ":
            return "cc"
        if old in _RENAMED:
            return _RENAMED[old].replace("root", "parataxis")
        if old == "COMP":
            infinitive = self.under(node, "INF") or "PRESP" in node.item
            return "xcomp" if infinitive and not self.under(node, "SUBJ") else "ccomp"
        if old == "CMOD":
            return "acl:relcl" if of_noun else "advcl"
        if old == "LINK":
            return self._link(node)
        if old not in _ALL:
            return "dep"
        if tag in _VERBAL:
            return "amod" if old == "MOD" else "acl" if of_noun else "advcl"
        if self.under(node, "case") or (old in _ADJUNCTS and tag in _NOMINAL):
            is_indirect = old == "IOBJ" and not self.under(node, "case")
            return "nmod" if of_noun else "iobj" if is_indirect else "obl"
        if old in _ADJUNCTS:
            by_tag = {"ADP": "compound:prt", "INTJ": "discourse", "CCONJ": "cc", "SCONJ": "mark"}
            return by_tag.get(tag, "advmod")
        return self._modifier(node, head)

    def _link(self, node: Node) -> str:
        """LINK joins a clause to what comes before. A pronoun fills the clause's empty place."""
        if node.tag != "PRON" or node.lemma in ("where", "when", "why", "how"):
            return {"CCONJ": "cc", "ADV": "advmod", "PRON": "advmod"}.get(node.tag, "mark")
        if not self.under(node.head, "SUBJ"):
            return "nsubj"
        return "obl" if self.under(node.head, "OBJ") else "obj"

    def _modifier(self, node: Node, head: Node) -> str:
        has_s = any(each.relation == "POSS" or each.category == "poss" for each in self.below[node])
        if has_s or "poss" in node.item.lower():
            return "case" if node.category == "poss" else "nmod:poss"
        if node.relation == "POSTMOD" and head.tag in _VERBAL:
            return "xcomp"
        if node.tag == "ADV" and node.relation != "DET":
            return "advmod"
        by_tag = {"ADJ": "amod", "NUM": "nummod", "NOUN": "compound", "PROPN": "compound"}
        return by_tag.get(node.tag, "det")

    def demote_copula(self, be: Node, predicates: set[Node]) -> None:
        own = [node for node in self.under(be, "xcomp") if node in predicates]
        early = self.under(be, "nsubj", "expl", "advmod", "obj")
        fronted = [n for n in early if n.lemma in _FRONTED and self.precedes(n, be)]
        subjects = [node for node in self.under(be, "nsubj") if node not in fronted]
        noun = own[0] if own and own[0].tag in _NOMINAL and not self.under(own[0], "case") else None
        if fronted and fronted[0].lemma == "there" and fronted[0].relation in ("nsubj", "expl"):
            fronted[0].relation = "expl"  # "there's a ball"
            be.retag("VERB")
            if noun and not subjects:
                noun.relation = "nsubj"
            return
        if fronted and noun and not subjects:  # "what's that", "here's a ball"
            noun.relation, own = "nsubj", fronted
        places = [node for node in self.under(be, "obl", "advmod") if node.tag != "PART"]
        fronted = [node for node in fronted if subjects]
        if candidates := own or fronted or [n for n in places if self.precedes(be, n)]:
            be.retag("AUX")
            self.swap(be, candidates[0], "cop")

    def tidy(self, node: Node) -> None:
        head = node.head
        if head is None:
            return
        is_participle = "PASTP" in head.item or "PERF" in head.item
        if node.relation == "conj" and head.relation == "conj" and head.head:
            self.attach(node, head.head)  # every conjunct hangs on the first
        elif node.relation == "cc" and self.precedes(head, node):
            later = [each for each in self.under(head, "conj") if self.precedes(node, each)]
            self.attach(node, later[0] if later else head)
        elif node.relation == "aux" and node.lemma in ("be", "get") and is_participle:
            node.relation = "aux:pass"
            for subject in self.under(head, "nsubj"):
                subject.relation = "nsubj:pass"
