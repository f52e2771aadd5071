"""A frozen multilingual encoder: a vector for each token, and how well it knows a language."""

import hashlib
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple, Self

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from syntagma.errors import SyntagmaError, missing_extra
from syntagma.parallel.cores import spread
from syntagma.parallel.libraries import has_bfloat16
from syntagma.parts import Part

Words = Sequence[str]

DEPTH = 2 / 3  # syntax is clearest this far up, so the layers above are not run
MIXED = 4  # the last so many of the others are averaged
WORD_PIECES = 8  # a longer word is known by its two ends
SPAN = 120  # the most pieces that are encoded together; a longer sentence is cut
BATCH = 1500  # pieces
PROBED, MASKED = 2000, 0.15  # the pieces on which it is tested, and the share that are hidden
_ALONE = threading.Lock()  # neither loading nor a tokenizer is safe for two threads at once


class Familiarity(NamedTuple):
    """The mean loss on hidden pieces, in nats; and the share of pieces that are unknown."""

    loss: float
    unknown: float


@dataclass(eq=False)
class Encoder(Part, id="encoder"):
    """The weights are not saved with a model, only found again and checked.

    Attributes:
        name: On the Hugging Face hub, or a folder.
        digest: The SHA-256 of its weights.
    """

    name: str
    digest: str

    def __post_init__(self) -> None:
        self._kept: dict[tuple[str, ...], Tensor] = {}

    @classmethod
    def named(cls, name: str) -> Self:
        name = str(Path(name).resolve() if Path(name).is_dir() else name)
        return cls(name, _digest(name))

    def __call__(self, sentences: Sequence[Words], keep: bool = False) -> Tensor:
        """``[tokens, width]``, each word the mean of its pieces.

        With ``keep``, they are remembered, since training asks for the same sentences again.
        """
        tokenizer, model = self._loaded(whole=False)
        distinct = [x for x in dict.fromkeys(map(tuple, sentences)) if x not in self._kept]
        spans = list(self._spans(distinct))

        @torch.no_grad()
        def encode(run: list[int]) -> list[Tensor]:
            inputs = _inputs(tokenizer, [spans[number] for number in run])
            layers = model(**inputs, output_hidden_states=True).hidden_states[-MIXED:]
            sums = torch.stack(layers).float().mean(0).cumsum(1)
            found = []
            for row, number in zip(sums, run, strict=True):
                sizes = torch.tensor([0, *map(len, spans[number])])
                found.append((row[sizes.cumsum(0)].diff(dim=0) / sizes[1:, None]).half())
            return found

        runs, found = _runs(spans), dict[int, Tensor]()
        for run, vectors in zip(runs, spread(encode, runs), strict=True):
            found.update(zip(run, vectors, strict=True))
        joined = torch.cat([found[number] for number in range(len(spans))] or [torch.empty(0)])
        new = dict(zip(distinct, joined.split(list(map(len, distinct))), strict=True))
        if keep:
            self._kept.update(new)
        return torch.cat([new[x] if x in new else self._kept[x] for x in map(tuple, sentences)])

    @torch.no_grad()
    def familiarity(self, sentences: Sequence[Words]) -> Familiarity:
        """How well it restores hidden pieces of some of the sentences."""
        tokenizer, model = self._loaded(whole=True)
        generator, spans, size = torch.Generator().manual_seed(0), [], 0
        order = torch.randperm(len(sentences), generator=generator).tolist()
        for span in self._spans([sentences[number] for number in order[:PROBED]]):
            spans.append(span)
            if (size := size + sum(map(len, span))) >= PROBED:
                break
        losses, unknown = [], 0
        for run in _runs(spans):
            inputs = _inputs(tokenizer, [spans[number] for number in run])
            pieces = inputs["input_ids"]
            unknown += int((pieces == tokenizer.unk_token_id).sum())
            hidden = torch.rand(pieces.shape, generator=generator) < MASKED
            hidden &= ~torch.isin(pieces, torch.tensor(tokenizer.all_special_ids))
            inputs["input_ids"] = pieces.masked_fill(hidden, tokenizer.mask_token_id)
            # Scoring the whole vocabulary is most of the work, so do it only where it is wanted.
            with model.get_output_embeddings().register_forward_pre_hook(
                lambda _, arguments, hidden=hidden: arguments[0][hidden]
            ):
                scores = model(**inputs).logits.float()
            losses.append(-scores.log_softmax(1).gather(1, pieces[hidden][:, None]))
        return Familiarity(float(torch.cat(losses).mean().nan_to_num(torch.inf)), unknown / size)

    def _loaded(self, whole: bool) -> tuple[Any, Any]:
        with _ALONE:
            if _digest(self.name) == self.digest:
                return _load(self.name, whole)
        raise SyntagmaError(
            f"the encoder {self.name} has other weights than this model was made with;"
            " restore them, or run induce again"
        )

    def _spans(self, sentences: Sequence[Words]) -> Iterator[list[list[int]]]:
        """The pieces of each word, for each sentence or part of a long one."""
        with _ALONE:
            pieces = _pieces(self.name, {word for sentence in sentences for word in sentence})
        for sentence in sentences:
            span: list[list[int]] = []
            for word in map(pieces.__getitem__, sentence):
                if sum(map(len, span)) + len(word) > SPAN:
                    yield span
                    span = []
                span.append(word)
            yield span


def standardising(vectors: Tensor) -> Tensor:
    """``[2, width]``, the mean and deviation of ``[tokens, width]``.

    The mean says mostly which language a text is in, so it is taken off.
    """
    return torch.stack([vectors.float().mean(0), vectors.float().std(0, correction=0) + 1e-2])


def standardised(vectors: Tensor, scale: Tensor) -> Tensor:
    return (vectors - scale[0].half()).div_(scale[1].half())


def _pieces(name: str, words: set[str]) -> dict[str, list[int]]:
    tokenizer, ordered, half = _tokenizer(name), sorted(words), WORD_PIECES // 2
    # A piece that only marks a word's start would stand before each word of an unspaced script.
    blank = {*tokenizer.convert_tokens_to_ids(["▁"])} - {tokenizer.unk_token_id}
    options = {"add_special_tokens": False, "split_special_tokens": True, "verbose": False}
    found = tokenizer(ordered, **options)["input_ids"] if ordered else []
    found = [[x for x in pieces if x not in blank] or [tokenizer.unk_token_id] for pieces in found]
    return {word: x[:half] + x[half:][-half:] for word, x in zip(ordered, found, strict=True)}


def _runs(spans: Sequence[list[list[int]]]) -> list[list[int]]:
    """The spans' numbers, in batches of like length."""
    if not spans:
        return []
    lengths, order = torch.tensor([sum(map(len, span)) + 2 for span in spans]).sort(stable=True)
    sizes = (lengths.cumsum(0) // BATCH).unique_consecutive(return_counts=True)[1]
    return [run.tolist() for run in order.split(sizes.tolist())]


def _inputs(tokenizer: Any, spans: Sequence[list[list[int]]]) -> dict[str, Tensor]:
    first, last = tokenizer.cls_token_id, tokenizer.sep_token_id
    rows = [torch.tensor([first, *(x for word in span for x in word), last]) for span in spans]
    pieces = pad_sequence(rows, batch_first=True, padding_value=tokenizer.pad_token_id)
    return {"input_ids": pieces, "attention_mask": pieces != tokenizer.pad_token_id}


def _transformers() -> Any:
    try:
        import transformers
    except ImportError:
        raise missing_extra("an encoder needs transformers", "encoder") from None
    return transformers


@cache
def _digest(name: str) -> str:
    try:
        path = _transformers().utils.cached_file(name, "model.safetensors")
        with Path(path).open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except (OSError, TypeError) as error:
        raise SyntagmaError(
            f"cannot find the encoder {name}: it must be a model on the Hugging Face hub, or a"
            f" folder, with a model.safetensors ({str(error).splitlines()[0]})"
        ) from error


@cache
def _tokenizer(name: str) -> Any:
    return _transformers().AutoTokenizer.from_pretrained(name, trust_remote_code=False)


@lru_cache(maxsize=1)
def _load(name: str, whole: bool) -> tuple[Any, Any]:
    """The tokenizer, and either the whole model or its lower layers."""
    transformers = _transformers()
    dtype = torch.bfloat16 if has_bfloat16() else torch.float32
    options = {"use_safetensors": True, "trust_remote_code": False, "dtype": dtype}
    verbosity = transformers.logging.get_verbosity()
    transformers.logging.set_verbosity_error()  # it would list the layers that are left out
    try:
        config = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
        if not whole:
            config.num_hidden_layers = max(1, round(DEPTH * config.num_hidden_layers))
        model = transformers.AutoModelForMaskedLM.from_pretrained(name, config=config, **options)
        return _tokenizer(name), (model if whole else model.base_model).eval()
    except (OSError, ValueError) as error:
        reason = str(error).splitlines()[0]
        raise SyntagmaError(f"cannot load {name} as a masked language model: {reason}") from error
    finally:
        transformers.logging.set_verbosity(verbosity)
