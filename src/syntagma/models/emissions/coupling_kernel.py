"""Additive coupling and its gradient for the CPU, where PyTorch's many small steps are slow.

Inside, arrays are ``[half, words]``, as in :mod:`~syntagma.models.emissions.flows`.
"""

from collections.abc import Callable
from functools import reduce
from operator import iadd
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from syntagma.compiling import compiled_sums
from syntagma.parallel.cores import spread

BLOCK = 256  # the most words that go through the layers together


class CompiledCoupling(torch.autograd.Function):
    """Additive coupling of fixed vectors, in blocks that fit in cache and can take a core each."""

    @staticmethod
    def forward(
        ctx: Any, in_torch: Callable[[Tensor], Any], tracked: bool, *inputs: Tensor
    ) -> Tensor:
        ctx.in_torch = in_torch
        ctx.save_for_backward(*inputs)
        vectors, weights, biases = (x.detach().contiguous().numpy() for x in inputs)
        number = 2 * -(-len(vectors) // (2 * BLOCK))
        size = max(16 * -(-len(vectors) // (16 * number)), 32)  # in whole vectors of the processor
        ctx.blocks = [slice(first, first + size) for first in range(0, len(vectors), size)]
        latent = np.empty_like(vectors)

        def project(rows: slice) -> NDArray | None:
            activations = _forward(weights, biases, vectors[rows], latent[rows])
            return activations if tracked else None  # they are many times the vectors' size

        ctx.activations = spread(project, ctx.blocks)
        return torch.from_numpy(latent)

    @staticmethod
    def backward(ctx: Any, slopes: Tensor) -> tuple[Tensor | None, ...]:
        vectors, *parameters = ctx.saved_tensors
        if torch.is_grad_enabled():  # a second derivative is wanted
            latent, _ = ctx.in_torch(vectors)
            totals = torch.autograd.grad(latent, parameters, slopes, create_graph=True)
            return None, None, None, *totals
        weights, given = (x.detach().contiguous().numpy() for x in (parameters[0], slopes))
        blocks = zip(ctx.activations, ctx.blocks, strict=True)
        found = spread(lambda block: _backward(weights, block[0], given[block[1]]), blocks)
        summed = (reduce(iadd, parts) for parts in zip(*found, strict=True))
        return None, None, None, *map(torch.from_numpy, summed)


@compiled_sums
def _halves(vectors: NDArray, half: int) -> NDArray:
    words, dim = vectors.shape
    rows = np.zeros((2 * half, words), vectors.dtype)
    for i in range(dim):
        for word in range(words):
            rows[i, word] = vectors[word, i]
    return rows


@compiled_sums
def _forward(weights: NDArray, biases: NDArray, vectors: NDArray, latent: NDArray) -> NDArray:
    """Fill ``latent``, and return ``[layers, maps, half, words]``: the input of every map."""
    (layers, maps, half), (words, dim) = biases.shape, vectors.shape
    rows, shift = _halves(vectors, half), np.empty((half, words), vectors.dtype)
    inputs, zero = np.empty((layers, maps, half, words), vectors.dtype), vectors.dtype.type(0)
    for layer in range(layers):
        read, shifted = layer % 2 * half, (1 - layer % 2) * half
        for i in range(half):
            source, copy = rows[read + i], inputs[layer, 0, i]
            for word in range(words):
                copy[word] = source[word]
        for step in range(maps - 1):
            np.dot(weights[layer, step], inputs[layer, step], inputs[layer, step + 1])
            for i in range(half):
                hidden, bias = inputs[layer, step + 1, i], biases[layer, step, i]
                for word in range(words):
                    hidden[word] = max(hidden[word] + bias, zero)
        np.dot(weights[layer, -1], inputs[layer, -1], shift)
        for i in range(min(half, dim - shifted)):
            target, bias = rows[shifted + i], biases[layer, -1, i]
            for word in range(words):
                target[word] += shift[i, word] + bias
    for word in range(words):
        for i in range(dim):
            latent[word, i] = rows[i, word]
    return inputs


@compiled_sums
def _backward(weights: NDArray, inputs: NDArray, slopes: NDArray) -> tuple[NDArray, NDArray]:
    """The gradients of the weights and the biases, from that of the ``[words, dim]`` result."""
    layers, maps, half, words = inputs.shape
    rows, zero = _halves(slopes, half), slopes.dtype.type(0)
    of_weights, of_biases = np.empty_like(weights), np.empty((layers, maps, half), slopes.dtype)
    scratch = np.empty((2, half, words), slopes.dtype)
    for layer in range(layers - 1, -1, -1):
        read, shifted = layer % 2 * half, (1 - layer % 2) * half
        above = rows[shifted : shifted + half]
        for step in range(maps - 1, -1, -1):
            np.dot(above, inputs[layer, step].T, of_weights[layer, step])
            for i in range(half):
                total = zero
                for word in range(words):
                    total += above[i, word]
                of_biases[layer, step, i] = total
            if layer or step:
                np.dot(weights[layer, step].T, above, scratch[step % 2])
                above = scratch[step % 2]
            for i in range(half if step else 0):
                slope, hidden = above[i], inputs[layer, step, i]
                for word in range(words):
                    slope[word] = slope[word] if hidden[word] > 0 else zero
        for i in range(min(half, slopes.shape[1] - read) if layer else 0):
            target = rows[read + i]
            for word in range(words):
                target[word] += above[i, word]
    return of_weights, of_biases
