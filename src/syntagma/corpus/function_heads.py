"""Trees with content heads (UD) and with function heads (SUD), from each other by rule.

SUD is Surface-Syntactic Universal Dependencies (Gerdes, Guillaume, Kahane and Perrier 2018). In it
an adposition, subordinator, auxiliary or copula heads the word that it depends on in UD. These
rules see only tags and relations, so they leave out what SUD's own converter does by features and
lemmas. Heads count from 1, with 0 for the root, and must have no cycle.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

RELATIONS = (
    *("appos", "cc", "clf", "comp", "comp:aux", "comp:obj", "comp:obl", "comp:pred", "compound"),
    *("conj", "det", "discourse", "dislocated", "flat", "goeswith", "list", "mod", "orphan"),
    *("parataxis", "punct", "reparandum", "root", "subj", "udep", "unk", "vocative"),
)
"""SUD's relations: all that :func:`function_heads` makes of universal relations."""

# A function word's relation in UD, and that of its complement in SUD; the innermost kind first.
_COMPLEMENTS = {"case": "comp:obj", "cop": "comp:pred", "aux": "comp:aux", "mark": "comp:obj"}
_DEPTH = {relation: depth for depth, relation in enumerate(_COMPLEMENTS)}
_RENAMED = {
    **dict.fromkeys(("nsubj", "csubj"), "subj"),
    **dict.fromkeys(("obj", "ccomp", "xcomp"), "comp:obj"),
    **dict.fromkeys(("acl", "advcl", "advmod", "amod", "nmod", "nummod"), "mod"),
    **dict.fromkeys(("dep", "fixed", "root", *_COMPLEMENTS), "unk"),
    **{"iobj": "comp:obl", "obl": "udep", "expl": "comp"},
}
# Dependents of the clause as a whole, which go to its highest auxiliary or copula.
_OF_THE_CLAUSE = {"nsubj", "csubj", "advcl", "discourse", "dislocated", "parataxis", "vocative"}
# Those that also go to any function word that stands between them and their head.
_MOBILE = _OF_THE_CLAUSE | {"acl", "advmod", "nmod", "obl", "orphan", "punct", "reparandum"}
_CHAINED = {"conj", "flat", "fixed"}
_NOMINALS = {"NOUN", "PROPN", "PRON", "NUM", "SYM", "X"}
_ONLY_SUD = {"subj", "comp", "mod", "udep", "unk"}
# The tags of the function words that take each kind of complement.
_FUNCTION_TAGS = {
    "comp:obj": ("ADP", "SCONJ", "PART"),
    "comp:pred": ("AUX", "PRON", "PART"),
    "comp:aux": ("AUX", "VERB", "PART"),
}


class Tree(NamedTuple):
    """A converted tree.

    Attributes:
        heads: Each word's head.
        relations: Its relation.
        origins: The word, counted from 0, from whose arc in the first tree its own arc was made.
    """

    heads: list[int]
    relations: list[str]
    origins: list[int]


def function_heads(upos: Sequence[str], heads: Sequence[int], relations: Sequence[str]) -> Tree:
    """Convert UD to SUD. Subtypes are dropped, and a relation that is not universal is kept.

    >>> tags = ["PRON", "AUX", "VERB", "ADP", "NOUN"]  # she has slept on straw
    >>> function_heads(tags, [3, 3, 0, 5, 3], ["nsubj", "aux", "root", "case", "obl"])[:2]
    ([2, 0, 2, 3, 4], ['subj', 'root', 'comp:aux', 'udep', 'comp:obj'])
    """
    size = len(heads)
    kinds = [
        x.partition(":")[0] if head else "root" for head, x in zip(heads, relations, strict=True)
    ]
    dependents: list[list[int]] = [[] for _ in range(size)]
    for word, head in enumerate(heads):
        if head:
            dependents[head - 1].append(word)
    towers = [
        _tower(word, below, kinds) if below else [word] for word, below in enumerate(dependents)
    ]

    tree = Tree([0] * size, ["root"] * size, list(range(size)))

    def attach(word: int, head: int, relation: str, origin: int) -> None:
        tree.heads[word], tree.relations[word], tree.origins[word] = head + 1, relation, origin

    for word, (below, tower) in enumerate(zip(dependents, towers, strict=True)):
        if not heads[word]:
            tree.origins[tower[-1]] = word
        if not below:
            continue
        for lower, upper in pairwise(tower):
            attach(lower, upper, _COMPLEMENTS[kinds[upper]], upper)
        latest: dict[str, int] = {}
        for dependent in below:
            if dependent in tower:
                continue
            own, kind, head = towers[dependent], kinds[dependent], word
            if len(tower) > 1:
                head = tower[_floor(tower, own, dependents[dependent], upos, kinds)]
            if kind in _CHAINED and dependent > word:  # a chain, where UD has a bouquet
                head, latest[kind] = latest.get(kind, head), own[-1]
            relation = _RENAMED.get(kind) or (kind if kind in RELATIONS else relations[dependent])
            if kind in ("acl", "nmod", "ccomp", "xcomp", "obl"):
                relation = _refined(relation, relations[dependent], own, upos, kinds)
            attach(own[-1], head, relation, dependent)
    return tree


def _tower(word: int, dependents: Sequence[int], kinds: Sequence[str]) -> list[int]:
    """A word, then its function words, each of which will head the one before.

    On each side the nearer is the lower, and between the sides the kind decides.
    """
    tower = [word]
    found = [x for x in dependents if kinds[x] in _COMPLEMENTS]
    if not found or kinds[word] in _COMPLEMENTS:
        return tower
    left, right = [x for x in found if x < word], [x for x in reversed(found) if x > word]
    while left and right:
        tower.append((left if _DEPTH[kinds[left[-1]]] < _DEPTH[kinds[right[-1]]] else right).pop())
    return tower + (left or right)[::-1]


def _floor(
    tower: Sequence[int],
    own: Sequence[int],
    below: Sequence[int],
    upos: Sequence[str],
    kinds: Sequence[str],
) -> int:
    """Which word of its head's tower a dependent goes to, given its ``own`` tower."""
    word, dependent, kind = tower[0], own[0], kinds[own[0]]
    if kind == "cc" or (kind == "punct" and not min(tower) < dependent < max(tower)):
        return len(tower) - 1
    clausal = kind in _OF_THE_CLAUSE or (kind == "advmod" and upos[dependent] == "PART")
    if kind == "conj":
        clausal = any(kinds[x] == "nsubj" for x in below) or upos[word] != upos[dependent] == "VERB"
    floor = 0
    for level, upper in enumerate(tower[1:], 1):
        if (
            (clausal and kinds[upper] in ("aux", "cop"))
            or (kind in _MOBILE and (word < upper < dependent or dependent < upper < word))
            or (kind == "conj" and any(kinds[x] == kinds[upper] for x in own[1:]))
        ):
            floor = level
    return floor


def _refined(
    usual: str, relation: str, tower: Sequence[int], upos: Sequence[str], kinds: Sequence[str]
) -> str:
    """The relations whose name in SUD depends on what the dependent is, or is marked by."""
    kind, markers = kinds[tower[0]], [x for x in tower[1:] if kinds[x] in ("case", "mark")]
    if kind == "obl":
        return {"obl:arg": "comp:obl", "obl:agent": "comp:obl", "obl:mod": "mod"}.get(
            relation, usual
        )
    if kind in ("acl", "nmod"):
        return "udep" if markers and relation != "acl:relcl" else usual
    if kind == "xcomp" and upos[tower[0]] != "VERB" and all(kinds[x] != "cop" for x in tower):
        return "comp:pred"
    return "comp:obl" if any(upos[x] == "ADP" for x in markers) else usual


def has_function_heads(relations: Sequence[str | None]) -> bool:
    """Whether some relation is one that only SUD has."""
    return any(map(_is_only_sud, relations))


@lru_cache(maxsize=1 << 10)
def _is_only_sud(relation: str | None) -> bool:
    return (relation or "").partition("@")[0].partition(":")[0] in _ONLY_SUD


def content_heads(upos: Sequence[str], heads: Sequence[int], relations: Sequence[str]) -> Tree:
    """Convert SUD to UD, as nearly as the tags tell the relations that SUD merges apart.

    >>> tags = ["PRON", "AUX", "VERB", "ADP", "NOUN"]
    >>> content_heads(tags, [2, 0, 2, 3, 4], ["subj", "root", "comp:aux", "udep", "comp:obj"])[:2]
    ([3, 3, 0, 5, 3], ['nsubj', 'aux', 'root', 'case', 'obl'])
    """
    size, names = len(heads), [relation.partition("@")[0] for relation in relations]
    complement: dict[int, int] = {}
    for word, (head, name) in enumerate(zip(heads, names, strict=True)):
        if head and upos[head - 1] in _FUNCTION_TAGS.get(name, ()):
            complement.setdefault(head - 1, word)
    content = list(range(size))
    for word in complement:
        while content[word] in complement:
            content[word] = complement[content[word]]
    clauses = {content[x] for x in complement if upos[x] in ("AUX", "SCONJ")}

    tree = Tree([0] * size, ["root"] * size, list(range(size)))
    for word, (head, name) in enumerate(zip(heads, names, strict=True)):
        own, is_clause = content[word], upos[content[word]] == "VERB" or content[word] in clauses
        if head and complement.get(head - 1) == word:
            marks = upos[head - 1] == "SCONJ" or upos[own] == "VERB"
            relation = {"comp:aux": "aux", "comp:pred": "cop"}.get(
                name, "mark" if marks else "case"
            )
            own, above = head - 1, own
        elif head:
            kind = name.partition(":")[0]
            while kind in _CHAINED and heads[head - 1] and names[head - 1] == name:
                head = heads[head - 1]
            above = content[head - 1]
            # What SUD hangs on a copula belongs to the clause, even if its predicate is a noun.
            nominal = upos[above] in _NOMINALS and upos[head - 1] != "AUX"
            relation = _universal(name, upos[own], is_clause, nominal)
        else:
            above, relation = -1, "root"
        tree.heads[own], tree.relations[own], tree.origins[own] = above + 1, relation, word
    return tree


def _universal(name: str, tag: str, is_clause: bool, of_nominal: bool) -> str:
    """The universal relation for one of SUD's, from what the dependent and its head are."""
    match name:
        case "subj":
            return "csubj" if is_clause else "nsubj"
        case "comp:obj" | "comp:obl" if is_clause:
            return "ccomp"
        case "mod" | "udep" if is_clause:
            return "acl" if of_nominal else "advcl"
        case "mod" if tag in ("ADV", "PART"):
            return "advmod"
        case "mod" if tag in ("ADJ", "NUM"):
            return "nummod" if tag == "NUM" else "amod" if of_nominal else "advmod"
        case "mod" | "udep":
            return "nmod" if of_nominal else "obl"
    plain = {"comp:obj": "obj", "comp:obl": "iobj", "comp:pred": "xcomp", "comp": "expl"}
    return (plain | {"comp:aux": "xcomp", "unk": "dep"}).get(name, name)
