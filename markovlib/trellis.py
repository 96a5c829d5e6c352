"""Forward, backward and Viterbi, for any model that scores a path by adding up its steps.

`scores[j, n]` is the log-score of state j at column n of a `Batch`, and `transitions[i, j]` that of
a step from i to j. A model adds its start and stop scores to a sentence's first and last columns.

This is the fast form of `textbook.forward`, `textbook.backward` and `textbook.viterbi`. A batch of
one long sequence would go at Python's pace, so it is handed to `chunks`.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from markovlib import chunks
from markovlib.batch import Batch
from markovlib.chunks import Step
from markovlib.probability import Flags, Floats, Ints, log

SAFE = 300.0  # exp(-SAFE) squared is still a float with all its digits
FEW = 300  # terms, below which it is quickest to add them as logs
BLOCK = 2**17  # numbers in a working array
TIE = 1e-13  # scores that differ by less than this share of their size differ only by rounding


class Expectations(NamedTuple):
    log_totals: Floats
    """For each sentence, the log of the summed score of all its paths."""
    posterior: Floats
    """γ[j, n]: the probability of state j at column n."""
    pairs: Floats
    """The sum of ξ[i, j] over all columns: the expected number of steps from i to j."""


def forward(scores: Floats, transitions: Floats, batch: Batch) -> Floats:
    """log α, where α_t(j) = Σ_i α_{t-1}(i) A_ij B_j(w_t)."""
    return _sweep(scores, log_product(transitions.T), np.logaddexp, batch)


def backward(scores: Floats, transitions: Floats, batch: Batch) -> Floats:
    """log β, where β_t(i) = Σ_j A_ij B_j(w_{t+1}) β_{t+1}(j), and β is 1 at the last token."""
    sum_over_next = log_product(transitions)
    if _is_long(scores, batch):
        return chunks.arrivals(scores[:, ::-1], sum_over_next, np.logaddexp)[:, ::-1]
    beta = np.zeros(scores.shape)
    for now, after in batch.steps(reverse=True):
        beta[:, now] = sum_over_next(scores[:, after] + beta[:, after])
    return beta


def best_scores(scores: Floats, transitions: Floats, batch: Batch) -> Floats:
    """log δ, where δ_t(j) = max_i δ_{t-1}(i) A_ij B_j(w_t): `forward` with max for Σ."""
    return _sweep(scores, _product(transitions.T, np.maximum), np.maximum, batch)


def viterbi(scores: Floats, transitions: Floats, batch: Batch) -> tuple[Ints, Floats]:
    """The state at each column on its sentence's best path, and each best path's log-score."""
    delta = best_scores(scores, transitions, batch)
    last, best = first_best(delta[:, batch.last]), delta[:, batch.last].max(axis=0)
    if _is_long(scores, batch):
        return chunks.follow(back_pointers(delta[:, :-1], transitions), last[0]), best
    path = np.empty(scores.shape[1], dtype=np.int64)
    path[batch.last] = last
    for before, now in batch.steps(reverse=True):  # only the path's own back-pointers are needed
        path[before] = first_best(delta[:, before] + transitions.take(path[now], axis=1))
    return path, best


def back_pointers(delta: Floats, transitions: Floats) -> NDArray[Any]:
    """ψ[j, n]: the best state at column n from which to step to j. It is `first_best`, in bulk."""
    K, n = delta.shape
    countdown = np.arange(K, 0, -1, dtype=np.min_scalar_type(K))[:, None, None]
    back = np.empty((K, n), dtype=countdown.dtype)
    for some in _blocks(n, K * K):
        tied = _tied_for_best(delta[:, None, some] + transitions[:, :, None])
        back[:, some] = K - (tied * countdown).max(axis=0)
    return back


def first_best(scores: Floats) -> Ints:
    """The best state in each column. A tie goes to the first, however the sums were rounded."""
    return _tied_for_best(scores).argmax(axis=0)


def path_score(scores: Floats, transitions: Floats, path: Ints) -> float:
    """The sum of the cells and of the steps of one sentence's path."""
    return float(scores[path, np.arange(len(path))].sum() + transitions[path[:-1], path[1:]].sum())


def log_totals(alpha: Floats, batch: Batch) -> Floats:
    """For each sentence, log Σ_j α_T(j)."""
    return np.logaddexp.reduce(alpha[:, batch.last], axis=0)


def expectations(scores: Floats, transitions: Floats, batch: Batch) -> Expectations:
    """What forward and backward tell together. Every sentence must have a possible path."""
    alpha, beta = forward(scores, transitions, batch), backward(scores, transitions, batch)
    totals = log_totals(alpha, batch)
    beta -= totals[batch.sentence]
    later, pairs = np.s_[:, len(totals) :], np.zeros(transitions.shape)
    for some in _blocks(len(batch.previous), len(scores)):
        after = scores[later][:, some] + beta[later][:, some]
        pairs += _pairs(alpha.take(batch.previous[some], axis=1), transitions, after)
    alpha += beta
    return Expectations(totals, np.exp(alpha, out=alpha), pairs)


def _sweep(scores: Floats, step: Step, add: np.ufunc, batch: Batch) -> Floats:
    """Fill a trellis from left to right: each column is its scores, plus `step` of the last."""
    if _is_long(scores, batch):
        filled = chunks.arrivals(scores, step, add, exact=add is np.maximum)  # ties need every bit
        return np.add(filled, scores, out=filled)
    filled = scores.copy()
    with np.errstate():  # which puts the buffer's size back afterwards
        np.setbufsize(256)  # NumPy copies rows much shorter than its buffer, at twice the cost
        for before, now in batch.steps():
            filled[:, now] += step(filled[:, before])
    return filled


def _is_long(scores: Floats, batch: Batch) -> bool:
    K, T = scores.shape
    return len(batch.first) == 1 and chunks.are_quicker([T], K)


def _tied_for_best(scores: Floats) -> Flags:
    best = scores.max(axis=0)
    return scores >= best - TIE * np.abs(best)


def _pairs(before: Floats, transitions: Floats, after: Floats) -> Floats:
    """Σ_n exp(before[i, n] + transitions[i, j] + after[j, n]), which overwrites its arguments."""
    top = before.max(axis=0)
    before -= top
    after += top
    if after.max(initial=0) < SAFE and _moderate(transitions):
        return np.exp(transitions) * (np.exp(before) @ np.exp(after).T)
    rows = zip(before, transitions, strict=True)
    return np.array([np.exp(row + step[:, None] + after).sum(axis=1) for row, step in rows])


def log_product(matrix: Floats) -> Step:
    """The function from v to log(exp(matrix) @ exp(v)).

    The matrix product is much the faster way, but it would lose a state that lags far behind
    the best, and that state may be the only way forward. Then the terms are added as logs.
    """
    as_logs, weights = _product(matrix, np.logaddexp), np.exp(matrix) if _moderate(matrix) else None

    def product(v: Floats) -> Floats:
        if weights is not None and len(v) * v.size > FEW:
            top = v.max(axis=0, initial=np.finfo(np.float64).min)
            if _moderate(gaps := v - top):
                return log(weights @ np.exp(gaps)) + top
        return as_logs(v)

    return product


def _product(matrix: Floats, add: np.ufunc) -> Step:
    """The function from v to u, where u[j] joins matrix[j, i] + v[i] for all i by `add`."""
    terms = np.ascontiguousarray(matrix.T)[:, :, None]

    def product(v: Floats) -> Floats:
        if len(v) * v.size <= BLOCK:
            return add.reduce(terms + v[:, None], axis=0)
        u = terms[0] + v[0]
        for column, row in zip(terms[1:], v[1:], strict=True):
            add(u, column + row, out=u)
        return u

    return product


def _blocks(n: int, height: int) -> Iterator[slice]:
    """The columns up to n, a few at a time, when each needs `height` numbers of working."""
    width = max(1, BLOCK // height)
    return (slice(start, start + width) for start in range(0, n, width))


def _moderate(logs: Floats) -> bool:
    """Whether exp keeps every one of these numbers: it is either -inf or not far from 0."""
    return not ((np.abs(logs) > SAFE) & (logs > -np.inf)).any()
