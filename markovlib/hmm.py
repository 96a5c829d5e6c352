"""Hidden Markov models: a chain of hidden states, each of which emits a symbol that we see."""

import math
from collections.abc import Iterable, Sequence
from itertools import chain, product, repeat
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from markovlib import trellis
from markovlib.checks import (
    as_corpus,
    as_count,
    as_labels,
    as_real,
    as_sentence,
    as_sentences,
    as_tokens,
    in_order,
    seeded,
    unzip,
)
from markovlib.estimation import count_emissions, count_steps, normalised
from markovlib.hidden import HiddenChain, Path, Piece, Run
from markovlib.limits import MAX_PATHS, require_cells
from markovlib.probability import Floats, Ints, log, sample_index, uniform
from markovlib.tables import Table, require_distributions
from markovlib.vocabulary import UNK, Label, index, numbered

__all__ = ["HMM", "Path", "Run", "Trellis"]


class Trellis(NamedTuple):
    """Viterbi's working, with a row for each word and a column for each state."""

    log_delta: Floats
    back: Ints
    """The number of the best state before, or -1 where there is none."""


class HMM(HiddenChain[list[Label]]):
    """`transitions[i, j]` is P(j | i) and `emissions[j, w]` is P(w | j).

    With `stop`, a sequence ends after state i with probability `stop[i]`, which then belongs to
    the sum of that state's row of transitions. If UNK is a symbol, it stands for every new word.

    >>> hmm = HMM(["sunny", "rainy"], ["happy", "sad"], [0.6, 0.4],
    ...           [[0.8, 0.2], [0.4, 0.6]], [[0.8, 0.2], [0.3, 0.7]])
    >>> hmm.viterbi(["happy", "sad", "sad"])
    Path(path=['sunny', 'rainy', 'rainy'], log_prob=-3.5676)
    """

    def __init__(
        self,
        states: Iterable[Label],
        symbols: Iterable[Label],
        start: ArrayLike,
        transitions: ArrayLike,
        emissions: ArrayLike,
        stop: ArrayLike | None = None,
    ):
        super().__init__(states, start, transitions, stop)
        self.symbols = as_labels(symbols, "the symbols")
        self.emissions = require_distributions(
            Table.of(emissions, self.states, self.symbols), "emissions"
        )
        self._number = index(self.symbols)
        self._pairs = any(issubclass(kind, tuple) for kind in set(map(type, self.symbols)))
        # The extra column is for a word that no state emits.
        self._log_emissions = log(np.pad(self.emissions.values, [(0, 0), (0, 1)]))

    @classmethod
    def fit(cls, tagged: Iterable[Iterable[tuple[Label, Label]]], k: float = 0) -> Self:
        """Count and normalise. `k` is added to each emission count, UNK's too.

        In plain code: `textbook.estimate_hmm`.

        >>> HMM.fit([[("buy", "O"), ("chair", "P")], [("buy", "O"), ("it", "O")]]).emissions
           buy  chair   it
        O  2/3    0/3  1/3
        P  0/1    1/1  0/1
        """
        k = as_real(k, "k", lambda k: k >= 0, "at least 0")
        sentences, tags = unzip(tagged)
        states, symbols = index(chain(*tags)), index(chain(*sentences, [UNK] if k else []))
        K, V, paths = len(states), len(symbols), numbered(tags, states)
        require_cells(K, max(K, V), "The table of emissions or transitions")
        steps = count_steps(paths, K)
        emitted = count_emissions(numbered(sentences, symbols), paths, K, V) + k
        visits, totals = steps[:K].sum(axis=1), emitted.sum(axis=1)
        return cls(
            states,
            symbols,
            Table(steps[K, :K] / len(paths), states, totals=len(paths)),
            Table(steps[:K, :K] / visits[:, None], states, states, totals=visits),
            Table(emitted / totals[:, None], states, symbols, totals=totals),
            Table(steps[:K, K] / visits, states, totals=visits),
        )

    @classmethod
    def random(cls, states: Iterable[Label], symbols: Iterable[Label], seed: int = 0) -> Self:
        """A model with uneven rows and no zeros, from which Baum-Welch can start."""
        states, symbols = as_tokens(states, "the states"), as_tokens(symbols, "the symbols")
        rng, K = seeded(seed), len(states)
        require_cells(K, max(K, len(symbols)), "The table of emissions or transitions")
        tables = (0.5 + uniform(shape, rng) for shape in [(K,), (K, K), (K, len(symbols))])
        return cls(states, symbols, *(t / t.sum(axis=-1, keepdims=True) for t in tables))

    def sample(self, n: int, seed: int | None = None) -> list[tuple[Label, Label]]:
        """`n` pairs (symbol, state), or fewer if the model stops first."""
        rng, pairs = seeded(seed), []
        rows, row = self._steps(), self.start.values
        for _ in range(as_count(n, "n")):
            if (j := sample_index(row, rng)) == len(self.states):
                break
            w = sample_index(self.emissions.values[j], rng)
            pairs.append((self.symbols[w], self.states[j]))
            row = rows[j]
        return pairs

    def joint(self, words: Iterable[Label], path: Iterable[Label], end: bool = True) -> Path:
        """`path` with P(words, path). `end=False` leaves out the stop factor, here and below."""
        words, path = as_sentence(words, self._pairs), in_order(path, "a path")
        if len(words) != len(path):
            raise ValueError(f"There are {len(words)} words, but {len(path)} states in the path.")
        if unknown := [state for state in path if state not in self.start]:
            raise ValueError(f"{unknown[0]!r} is not one of the states {list(self.states)}.")
        if not words:
            return self._empty_path(end)
        numbers = np.fromiter(map(self.states.index, path), np.int64)
        scores, transitions, _ = self._logs(self._piece(words), end)
        return Path(path, trellis.path_score(scores, transitions, numbers))

    def paths(self, words: Iterable[Label], end: bool = True) -> list[Path]:
        """Every path, by enumeration."""
        words, K = as_sentence(words, self._pairs), len(self.states)
        if len(words) * math.log(K) > math.log(MAX_PATHS) + 1e-9:
            raise ValueError(
                f"There are {K}^{len(words)} paths, but the limit is {MAX_PATHS:,}. "
                "Use viterbi for the best path, or log_prob for their sum."
            )
        return [self.joint(words, path, end) for path in product(self.states, repeat=len(words))]

    def forward(self, words: Iterable[Label]) -> Floats:
        """log α[t, j], for word t and state j. In plain code: `textbook.forward`."""
        if not (words := as_sentence(words, self._pairs)):
            return np.empty((0, len(self.states)))
        return self._forward(words)

    def log_prob(self, words: Iterable[Label], end: bool = True) -> float:
        """log P(words), summed over all paths. In plain code: `textbook.log_total`."""
        return self.log_prob_all([words], end)[0]

    def log_prob_all(self, sentences: Iterable[Iterable[Label]], end: bool = True) -> list[float]:
        """`log_prob` of each sentence, in one pass."""
        sentences = as_sentences(sentences, self._pairs)
        found = iter(self._log_probs(list(filter(None, sentences)), end))
        return [next(found) if words else self._empty_path(end).log_prob for words in sentences]

    def viterbi(self, words: Iterable[Label], end: bool = True) -> Path:
        """The most probable path. In plain code: `textbook.viterbi`."""
        return self.viterbi_all([words], end)[0]

    def viterbi_all(self, sentences: Iterable[Iterable[Label]], end: bool = True) -> list[Path]:
        """`viterbi` of each sentence, in one pass."""
        sentences = as_sentences(sentences, self._pairs)
        found = iter(self._best_paths(list(filter(None, sentences)), end))
        return [next(found) if words else self._empty_path(end) for words in sentences]

    def trellis(self, words: Iterable[Label]) -> Trellis:
        """log δ and the back-pointers ψ, before any stop factor, as in `textbook.viterbi`."""
        [words] = as_corpus([words], self._pairs)
        scores, transitions, batch = self._logs(self._piece(words), end=False)
        delta = trellis.best_scores(scores, transitions, batch)
        back = np.full(delta.shape, -1, dtype=np.int64)
        back[:, 1:] = trellis.back_pointers(delta[:, :-1], transitions)
        back[delta == -np.inf] = -1
        return Trellis(delta.T, back.T)

    def posterior(self, words: Iterable[Label], end: bool = True) -> Table:
        """γ: the probability of each state given all the words. Row t is for `words[t]`.

        In plain code: `textbook.backward` and `textbook.posteriors`.
        """
        words = as_sentence(words, self._pairs)
        gamma = self._posterior(words, end) if words else np.empty((0, len(self.states)))
        return Table(gamma, range(len(words)), self.states, names=words)

    def baum_welch(self, sentences: Iterable[Iterable[Label]], iterations: int = 10) -> Run[Self]:
        """Learn from unlabelled sentences, starting at this model, which is not changed.

        In plain code: `textbook.baum_welch_step`.
        """
        advice = "Start from ml.HMM.random(states, symbols)."
        return self._baum_welch(as_corpus(sentences, self._pairs), iterations, advice)

    def __repr__(self) -> str:
        return f"<HMM of {len(self.states):,} states and {len(self.symbols):,} symbols>"

    def _encode(self, sequences: Sequence[list[Label]]) -> Ints:
        new_word = self._number.get(UNK, len(self.symbols))
        numbers = map(self._number.get, chain.from_iterable(sequences), repeat(new_word))
        return np.fromiter(numbers, np.int64, sum(map(len, sequences)))

    def _emission_scores(self, observed: Ints) -> Floats:
        return self._log_emissions.take(observed, axis=1, mode="clip")  # quicker, as unchecked

    def _emission_counts(self, observed: Ints, gamma: Floats) -> Floats:
        V = len(self.symbols)
        return np.array([np.bincount(observed, row, V) for row in gamma], dtype=np.float64)

    def _refitted(
        self, start: Floats, A: Floats, stop: Floats | None, counts: Floats, data: list[Piece]
    ) -> Self:
        emissions = normalised(counts, old=self.emissions.values)
        return type(self)(self.states, self.symbols, start, A, emissions, stop)

    def _emit_alike(self) -> bool:
        return np.allclose(self.emissions.values, self.emissions.values[0])

    def _why_impossible(self, seen: list[Label], t: int) -> str:
        last = min(t, len(seen) - 1)
        where = f"{seen[last]!r} (word {last + 1} of {len(seen)})"
        if t == len(seen):
            cause = f"no path can stop after {where}; end=False leaves out the stop factor"
        elif seen[t] not in self._number and UNK not in self._number:
            cause = f"no state emits {where}"
        else:
            cause = f"no path reaches a state that emits {where}"
        return f"{cause}. Try smoothing, with ml.HMM.fit(tagged, k=1) or ml.HMMTagger."

    def _empty_path(self, end: bool) -> Path:
        """Every sequence begins with no words, but none stops there."""
        return Path([], -math.inf if end and self.stop is not None else 0.0)
