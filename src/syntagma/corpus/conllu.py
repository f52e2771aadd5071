"""Writing CoNLL-U that the official validator accepts."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, chain, pairwise, takewhile
from typing import Any

from syntagma.corpus.columns import Block
from syntagma.corpus.marks import PREDICTED, predictions
from syntagma.corpus.notes import has_notes
from syntagma.corpus.sentence import METADATA, Annotated, Annotation, Sentence
from syntagma.memo import Memo

_NEW_PARAGRAPH = re.compile(r"#\s*new(doc|par)\b")
_BEFORE_TEXT = re.compile(r"#\s*(newdoc|newpar|sent_id)\b")
_NUMBER = re.compile(r"[1-9][0-9]{0,17}")
_NO_SPACE = "SpaceAfter=No"


def format_conllu(pairs: Iterable[Annotated | tuple[Sentence, Block]]) -> Iterator[str]:
    """Turn each sentence into its lines of CoNLL-U, with the blank line that ends them.

    Tags, heads and relations come from the annotation alone, and pass unchanged. Where it lacks a
    whole field that the format demands, that is filled in: ``X`` for UPOS, ``root`` and ``dep``,
    the text, and an id that no earlier sentence has. A block is copied as it stands.
    """
    taken = _SentenceIds()
    for number, (pair, following) in enumerate(pairwise(chain(pairs, [None])), 1):
        assert pair is not None
        sentence, annotation = pair
        if isinstance(annotation, Block):
            taken.add(sentence.id or "")
            yield "\n".join([*annotation.lines, "", ""])
            continue
        ends_paragraph = bool(following and any(map(_NEW_PARAGRAPH.match, following[0].comments)))
        text, joined = _spacing(sentence, ends_paragraph)
        rows = _word_rows(sentence, annotation, joined)
        for token in reversed(sentence.multiwords):
            misc = _misc(token.misc, joined[token.last - 1])
            line = (
                f"{token.first}-{token.last}\t{token.form}\t_\t_\t_\t{token.feats}\t_\t_\t_\t{misc}"
            )
            rows.insert(token.first - 1, line)
        yield "\n".join([*_comments(sentence, number, taken, text), *rows, "", ""])


@lru_cache(maxsize=1 << 12)
def unspaced(label: str) -> str:
    """A label for a place where spaces are not allowed."""
    return "_".join(str(label).split()) or "_"


class _SentenceIds:
    """The ids so far. One that is its sentence's number takes a byte, so a stream stays small."""

    def __init__(self) -> None:
        self.numbered, self.others = bytearray(1), set[str]()

    def add(self, name: str) -> None:
        self.numbered.append(name == str(len(self.numbered)))
        if not self.numbered[-1]:
            self.others.add(name)

    def __contains__(self, name: str) -> bool:
        number = int(name) if _NUMBER.fullmatch(name) else 0
        return name in self.others or (number < len(self.numbered) and self.numbered[number] > 0)


def _comments(sentence: Sentence, number: int, taken: _SentenceIds, text: str) -> list[str]:
    name = "_".join(sentence.id.split()) if sentence.id else str(number)
    if name.count("/") > 1:
        name = name.replace("/", "-")
    comments = sentence.comments
    while name in taken:
        name = f"{name}-{number}"
        comments = [comment for comment in comments if "parallel_id" not in comment]
    taken.add(name)
    if sentence.text and sentence.text != text and not any("text_orig" in x for x in comments):
        comments = [*comments, f"# text_orig = {sentence.text}"]

    if not comments:
        return [f"# sent_id = {name}", f"# text = {text}"]
    # The id and the text stand where the input had them, or else after any openings.
    own: dict[str | None, str] = {"id": f"# sent_id = {name}", "text": f"# text = {text}"}
    matches = map(METADATA.fullmatch, comments)
    lines = [
        own.pop(match.lastgroup, "") if match else comment
        for comment, match in zip(comments, matches, strict=True)
    ]
    place = sum(1 for _ in takewhile(_BEFORE_TEXT.match, lines))
    return [*filter(None, lines[:place]), *own.values(), *filter(None, lines[place:])]


def _word_rows(sentence: Sentence, annotation: Annotation, joined: Sequence[bool]) -> list[str]:
    blank = ("_",) * len(sentence.forms)

    def column(values: Sequence[str] | None) -> Sequence[str]:
        return blank if values is None else values

    words = len(blank)
    upos = ("X",) * words if annotation.upos is None else annotation.upos
    relations = annotation.deprels
    if annotation.heads is not None and annotation.deprels is None:
        relations = list(map(_plain_relation, annotation.heads, upos))

    joined = list(joined)
    for token in sentence.multiwords:
        joined[token.last - 1] = False  # it is said on the token's own line
    misc = list(map(_misc, column(sentence.misc), joined))
    ids, heads = _labels(range(1, words + 1), words), _labels(annotation.heads, words)
    tags, classes = _labels(upos, words), _labels(annotation.xpos, words)
    relations = _labels(relations, words)
    notes: list[Iterable[str]] = [
        [written[round(1000 * value)] for value in values]
        for written, values in (
            (_TAG_CONFIDENCES, annotation.tag_confidence),
            (_HEAD_CONFIDENCES, annotation.head_confidence),
        )
        if values is not None
    ]
    # Confidences show that a model made it. An earlier record stays, to show what was corrected.
    predicted = annotation.tag_confidence or annotation.head_confidence
    if predicted and not has_notes(sentence, PREDICTED):
        notes.append(predictions(ids, tags, classes, heads, relations))
    if notes:
        ours = zip(misc, map("|".join, zip(*notes, strict=True)), strict=True)
        misc = [new if rest == "_" else f"{rest}|{new}" for rest, new in ours]

    lemmas, feats = column(sentence.lemmas), column(annotation.feats)
    columns = ids, sentence.forms, lemmas, tags, classes, feats, heads, relations, blank, misc
    return list(map("\t".join, zip(*columns, strict=True)))


# Values as they are written. There are few, so each is spelt out once.
_LABELS = Memo[Any, str](lambda value: "_" if value is None else unspaced(value), 1 << 12)
_TAG_CONFIDENCES = Memo[int, str](lambda thousandths: f"TagConf={thousandths / 1000:.3f}")
_HEAD_CONFIDENCES = Memo[int, str](lambda thousandths: f"HeadConf={thousandths / 1000:.3f}")


def _labels(values: Iterable[object] | None, words: int) -> list[str]:
    return ["_"] * words if values is None else list(map(_LABELS.__getitem__, values))


def _plain_relation(head: int | None, tag: str | None) -> str:
    if not head:
        return "_" if head is None else "root"
    return "punct" if tag == "PUNCT" else "dep"


@lru_cache(maxsize=1 << 12)
def _misc(given: str, joined: bool) -> str:
    """A MISC field that tells the truth about the space after it, with no stale confidence."""
    entries = [
        entry
        for entry in given.split("|")
        if (joined and entry == _NO_SPACE)
        or (entry != "_" and not entry.startswith(("SpaceAfter=", "TagConf=", "HeadConf=")))
    ]
    if joined and _NO_SPACE not in entries:
        entries.append(_NO_SPACE)
    return "|".join(entries).strip() or "_"


def _spacing(sentence: Sentence, ends_paragraph: bool) -> tuple[str, list[bool]]:
    """The text of a sentence, and for each word whether the next token follows with no space.

    The sentence's own text decides if its tokens spell it. Otherwise the text is built from MISC.
    """
    written = list(sentence.forms)  # a multiword token takes the place of its last word
    joined = [_NO_SPACE in misc for misc in sentence.misc or ()] or [False] * len(written)
    for first, last, form, misc, _ in sentence.multiwords:
        written[first - 1 : last] = [""] * (last - first) + [form]
        joined[first - 1 : last] = [False] * (last - first) + [_NO_SPACE in misc]
    joined[-1] &= not ends_paragraph

    if sentence.text and (aligned := _align(sentence.text, written)):
        return sentence.text, aligned[:-1] + joined[-1:]
    if any(joined):
        pieces = zip(written, joined, strict=True)
        text = "".join(form if tight else f"{form} " for form, tight in pieces if form)
        if unicodedata.is_normalized("NFC", text):
            return text.rstrip(), joined
    return " ".join(filter(None, written)), [False] * len(written)


def _align(text: str, written: Sequence[str]) -> list[bool] | None:
    chunks = text.split(" ")
    if "".join(chunks) == "".join(written) and all(written):  # the usual case, for speed
        spaces, ends = set(accumulate(map(len, chunks))), list(accumulate(map(len, written)))
        if spaces.issubset(ends):
            return [end not in spaces for end in ends[:-1]] + [True]
    joined = []
    position = 0
    for form in written:
        if not text.startswith(form, position):
            return None
        position = end = position + len(form)
        while text[position : position + 1].isspace():
            position += 1
        joined.append(position == end and form != "")
    return joined if position == len(text) else None
