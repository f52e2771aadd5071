"""The two steps of the network that PyTorch is slow at, for the CPU and with no gradient."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from syntagma.compiling import compiled_sums

# Lambert's continued fraction for tanh x, cut after eleven terms: x · odd(x²) / even(x²).
_ODD = np.array([1, 2145, 675675, 64324260, 1964187225, 13749310575], np.float32)
_EVEN = np.array([66, 45045, 7567560, 413513100, 6547290750, 13749310575], np.float32)
_LIMIT = np.float32(7.3)  # where the fraction reaches 1; it is within 1e-6 of tanh everywhere
_HALF = np.float32(0.5)


def both_ways(onward: nn.LSTM, back: nn.LSTM, inputs: Tensor, lengths: Tensor) -> Tensor:
    """``[batch, length, 2 * memory]`` states of two LSTMs, the second reading from each end.

    The states of padding are zero.
    """
    states = inputs.new_zeros(*inputs.shape[:2], 2, onward.hidden_size)
    for direction, lstm in enumerate((onward, back)):
        weights = (weight.detach().numpy() for weight in lstm.all_weights[0])
        _run(*weights, inputs.numpy(), lengths.numpy(), direction, states.numpy())
    return states.flatten(2)


def applies(values: Tensor) -> bool:
    """Whether these kernels can take a network's step."""
    wanted = not (values.requires_grad or torch.is_autocast_enabled("cpu"))
    return wanted and values.is_cpu and values.dtype == torch.float32


@compiled_sums
def _tanh(x: np.float32) -> np.float32:
    """Unlike the C library's, this one can be vectorised."""
    x = min(max(x, -_LIMIT), _LIMIT)
    square, odd, even = x * x, _ODD[0], _EVEN[0]
    for power in range(1, len(_ODD)):
        odd, even = odd * square + _ODD[power], even * square + _EVEN[power]
    return x * odd / even


@compiled_sums
def _sigmoid(x: np.float32) -> np.float32:
    return _HALF + _HALF * _tanh(_HALF * x)


@compiled_sums
def _run(
    of_input: NDArray,
    of_state: NDArray,
    input_bias: NDArray,
    state_bias: NDArray,
    inputs: NDArray,
    lengths: NDArray,
    direction: int,
    states: NDArray,
) -> None:
    """Fill ``states[:, :, direction]``. The weights are laid out as in ``torch.nn.LSTM``."""
    (batch, length, width), size = inputs.shape, of_state.shape[1]
    read = np.dot(inputs.reshape(-1, width), of_input.T).reshape(batch, length, -1)
    # Longest first, so that the sentences that reach a position are always the first rows.
    order, bias = np.argsort(-lengths, kind="mergesort"), input_bias + state_bias
    state, cell = np.zeros((batch, size), np.float32), np.zeros((batch, size), np.float32)
    recalled = np.empty((batch, 4 * size), np.float32)
    for step in range(length):
        place = length - 1 - step if direction else step
        active = np.count_nonzero(lengths > place)
        np.dot(state[:active], of_state.T, recalled[:active])
        for row in range(active):
            gates, own = recalled[row], read[order[row], place]
            for k in range(4 * size):
                gates[k] += own[k] + bias[k]
            admit, keep = gates[:size], gates[size : 2 * size]
            new, show = gates[2 * size : 3 * size], gates[3 * size :]
            c, h, out = cell[row], state[row], states[order[row], place, direction]
            for k in range(size):
                c[k] = _sigmoid(keep[k]) * c[k] + _sigmoid(admit[k]) * _tanh(new[k])
            for k in range(size):
                h[k] = out[k] = _sigmoid(show[k]) * _tanh(c[k])


@compiled_sums
def add_likings(
    arcs: NDArray, child: NDArray, head: NDArray, shared: NDArray, codes: NDArray, kinds: NDArray
) -> None:
    """Add to ``[batch, length, length]`` arcs what ``network._likings`` gives."""
    for s in range(len(arcs)):
        for i in range(arcs.shape[1]):
            for j in range(arcs.shape[1]):
                crossed = min(abs(codes[s, i, 0] - codes[s, j, 0]), kinds.shape[2] - 2)
                total = arcs[s, i, j]
                for k in 0, 1 + crossed:
                    total += child[s, i, kinds[i, j, k]] + head[s, j, kinds[j, i, k]]
                for k in range(shared.shape[2]):
                    total += shared[s, i, k] * (codes[s, i, 1 + k] == codes[s, j, 1 + k])
                arcs[s, i, j] = total
