"""The explorers of "Learning without labels"."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from markovlib import draw, textbook
from markovlib.corpus.tokenizer import tokenize
from markovlib.estimation import normalised
from markovlib.explore import Select, Slider, Text, explorer
from markovlib.explore.forward_backward import rain_plot
from markovlib.explore.typed_weather import MOODS, STATES, read_moods, read_rows
from markovlib.hmm import HMM, Run
from markovlib.probability import Floats, log
from markovlib.tables import Grid, Table, as_text
from markovlib.textbook import Tables

MOST_DAYS = 40
EVERYTHING, CLIMB = "All the numbers", "Pictures of the climb"
WORKINGS = {f"How each {letter} is made": letter for letter in "αβγξ"}
PAIRS = list(product(range(2), repeat=2))
STEPS = ["S→S", "S→R", "R→S", "R→R"]


class Sheet(NamedTuple):
    """Every number of one Baum-Welch iteration."""

    old: Tables
    likelihood: float
    alpha: Floats
    beta: Floats
    gamma: Floats
    xi: Floats
    counts: Tables
    new: Tables


@explorer(
    "Baum-Welch, number by number",
    moods=Text("Moods (h for happy, s for sad)", "h s s"),
    start=Text("Start (sunny, rainy)", "0.5 0.5"),
    transitions=Text(
        "Transitions (a line from sunny, one from rainy)", "0.8 0.2\n0.4 0.6", lines=2
    ),
    emissions=Text("Emissions of happy, sad (a line for each state)", "0.9 0.1\n0.3 0.7", lines=2),
    show=Select("Show", [EVERYTHING, CLIMB, *WORKINGS], EVERYTHING),
    iteration=Slider("Iteration", 1, 30, value=1, play=True),
)
def baum_welch_sheet(
    moods: str, start: str, transitions: str, emissions: str, show: str, iteration: int
) -> Iterator[object]:
    words = read_moods(moods, MOST_DAYS)
    sheets = _sheets(moods, start, transitions, emissions, iteration + 1)
    sheet, following = sheets[-2:]
    before, after = as_text(sheet.likelihood), as_text(following.likelihood)
    change = f"leaves the likelihood at {before}"
    if before != after:
        change = f"raises the likelihood from {before} to {after}"
    yield f"Iteration {iteration} {change}."
    if show == EVERYTHING:
        yield from _e_step(words, sheet)
        yield from _m_step(sheet)
    elif show == CLIMB:
        yield from _climb(words, sheets)
    else:
        yield from _working(WORKINGS[show], words, sheet)


@lru_cache(maxsize=100)
def _sheets(moods: str, start: str, transitions: str, emissions: str, n: int) -> list[Sheet]:
    """The first n iterations. A step of the slider costs one more."""
    words = read_moods(moods, MOST_DAYS)
    if n > 1:
        earlier = _sheets(moods, start, transitions, emissions, n - 1)
        return [*earlier, _sheet(earlier[-1].new, words)]
    rows = [f"the row for {state}" for state in STATES]
    typed = Tables(
        read_rows(start, "Start", ["the row"])[0],
        read_rows(transitions, "Transitions", rows),
        read_rows(emissions, "Emissions", rows),
    )
    return [_sheet(typed, words)]


def _sheet(old: Tables, words: list[int]) -> Sheet:
    scores, log_A = textbook.hmm_scores(old, words), log(old.A)
    alpha = np.exp(textbook.forward(scores, log_A))
    for t in np.flatnonzero(alpha.sum(axis=1) < 1e-300):
        raise ValueError(
            f"With these tables Bob cannot be {MOODS[words[t]]} on day {t + 1}, so there is "
            "nothing to count. Change a 0 in the tables to a small number, such as 0.01."
        )
    beta = np.exp(textbook.backward(scores, log_A))
    gamma, xi = textbook.posteriors(scores, log_A)
    counts = Tables(gamma[0], xi.sum(axis=0), gamma.T @ np.eye(2)[words])
    new = Tables(gamma[0], normalised(counts.A, old.A), normalised(counts.B, old.B))
    return Sheet(old, alpha[-1].sum(), alpha, beta, gamma, xi, counts, new)


def _e_step(words: list[int], sheet: Sheet) -> Iterator[object]:
    days = [f"{t} {MOODS[w]}" for t, w in enumerate(words, 1)]
    nights = [f"{t} to {t + 1}" for t in range(1, len(words))]
    emitted = {f"sum, {mood} days": sheet.counts.B[:, w] for w, mood in enumerate(MOODS)}
    yield draw.row(
        draw.titled("α: the past", _grid("day", STATES, days, sheet.alpha.tolist())),
        draw.titled("β: the future", _grid("day", STATES, days, sheet.beta.tolist())),
    )
    gamma = [_decimals(row) for row in [*sheet.gamma, *emitted.values()]]
    xi = [_decimals(table.ravel()) for table in [*sheet.xi, sheet.counts.A]]
    yield draw.row(
        draw.titled("γ: the states", _grid("day", STATES, [*days, *emitted], gamma)),
        draw.titled("ξ: the steps (S sunny, R rainy)", _grid("days", STEPS, [*nights, "sum"], xi)),
    )


def _m_step(sheet: Sheet) -> Iterator[object]:
    names = [["start in S", "start in R"], STEPS[:2], STEPS[2:]]
    names += [[f"{state} emits {mood}" for mood in MOODS] for state in "SR"]
    stacked = (np.vstack(tables[:3]) for tables in (sheet.old, sheet.counts, sheet.new))
    rows = [
        [name[j], *_decimals([old[j], count[j], count.sum(), new[j]])]
        for name, old, count, new in zip(names, *stacked, strict=True)
        for j in range(2)
    ]
    yield draw.titled(
        "The new tables: expected count ÷ total",
        Grid(["entry", "old", "count", "total", "new"], rows),
    )
    if not sheet.counts.A.sum(axis=1).all():
        yield "A row whose total is 0 has nothing to learn from, and keeps its old entries."


def _climb(words: list[int], sheets: list[Sheet]) -> Iterator[object]:
    done = np.arange(len(sheets))
    yield rain_plot(words, {"new tables": sheets[-1].gamma[:, 1], "yours": sheets[0].gamma[:, 1]})
    logs = log([sheet.likelihood for sheet in sheets]).round(6)
    yield draw.lines(
        {"log-likelihood": (done, logs)},
        x="iterations done",
        y="log-likelihood",
        alt=f"The log-likelihood goes from {logs[0]:z.2f} to {logs[-1]:z.2f}, and never falls.",
    )
    entries = np.round([[*np.diag(sheet.old.A), *np.diag(sheet.old.B)] for sheet in sheets], 6)
    names = ["P(sunny | sunny)", "P(rainy | rainy)", "P(happy | sunny)", "P(sad | rainy)"]
    ends = (f"{name} is {p:.2f}" for name, p in zip(names, entries[-1], strict=True))
    yield draw.lines(
        {name: (done, entries[:, i]) for i, name in enumerate(names)},
        x="iterations done",
        y="entries of the tables",
        y_range=(0, 1),
        alt=f"The tables at each iteration. In the last, {', '.join(ends)}.",
    )


def _working(letter: str, words: list[int], sheet: Sheet) -> Iterator[object]:
    """The arithmetic of every cell of one table, in the order in which it is done."""
    rule, line = {
        "α": ("(α × transition, added over the day before) × emission", _alpha_line),
        "β": ("transition × emission × β, added over the day after", _beta_line),
        "γ": ("α × β ÷ likelihood", _gamma_line),
        "ξ": ("α × transition × emission × β ÷ likelihood", _xi_line),
    }[letter]
    yield f"{letter} = {rule}"
    days = range(len(words) - (letter == "ξ"))
    for t in reversed(days) if letter == "β" else days:
        title = f"Day {t + 1}, {MOODS[words[t]]}"
        if letter == "ξ":
            title += f", to day {t + 2}, {MOODS[words[t + 1]]}"
        cells = PAIRS if letter == "ξ" else [(0,), (1,)]
        lines = (
            f"{' to '.join(STATES[j] for j in cell)}: {line(sheet, words, t, cell)}"
            for cell in cells
        )
        unbroken = (text.replace("e-", "e−") for text in lines)  # a line may wrap at a hyphen
        yield draw.titled(title, draw.stack(*unbroken))


def _alpha_line(sheet: Sheet, words: list[int], t: int, cell: tuple[int, ...]) -> str:
    (j,), (start, A, B, _) = cell, sheet.old
    ways = " + ".join(_times(sheet.alpha[t - 1, i], A[i, j]) for i in range(2))
    arrival = f"({ways})" if t else as_text(start[j])
    return f"{arrival} × {as_text(B[j, words[t]])} = {as_text(sheet.alpha[t, j])}"


def _beta_line(sheet: Sheet, words: list[int], t: int, cell: tuple[int, ...]) -> str:
    (i,), (_, A, B, _) = cell, sheet.old
    if t == len(words) - 1:
        return "1, as nothing is left to explain"
    ways = " + ".join(_times(A[i, j], B[j, words[t + 1]], sheet.beta[t + 1, j]) for j in range(2))
    return f"{ways} = {as_text(sheet.beta[t, i])}"


def _gamma_line(sheet: Sheet, words: list[int], t: int, cell: tuple[int, ...]) -> str:
    (j,) = cell
    joint = _times(sheet.alpha[t, j], sheet.beta[t, j])
    return f"{joint} ÷ {as_text(sheet.likelihood)} = {as_text(sheet.gamma[t, j])}"


def _xi_line(sheet: Sheet, words: list[int], t: int, cell: tuple[int, ...]) -> str:
    (i, j), (_, A, B, _) = cell, sheet.old
    joint = _times(sheet.alpha[t, i], A[i, j], B[j, words[t + 1]], sheet.beta[t + 1, j])
    return f"{joint} ÷ {as_text(sheet.likelihood)} = {as_text(sheet.xi[t, i, j])}"


def _times(*factors: float) -> str:
    return " × ".join(map(as_text, factors))


def _decimals(values: Sequence[float] | Floats) -> list[str]:
    return [f"{value + 1e-12:.4f}" for value in values]  # a half rounds up, on every processor


def _grid(
    corner: str, columns: Sequence[str], names: list[str], rows: Sequence[Sequence[object]]
) -> Grid:
    return Grid([corner, *columns], [[name, *row] for name, row in zip(names, rows, strict=True)])


TEXT = (
    "Sarah never sees the weather where Bob lives. She hears only his mood, evening after "
    "evening, and nobody tells her which days were rainy. Yet a patient listener can discover "
    "a pattern, make a model of it, and revise the model until it fits."
)
MOST_LETTERS, MOST_DRAWN, PIECE = 120, 48, 25


@explorer(
    "Two states learn to read",
    text=Text("Text, in any alphabet", TEXT, lines=4),
    seed=Slider("Random start", 0, 9, value=0),
    iterations=Slider("Iterations", 0, 40, value=0, play=True),
)
def two_states_learn(text: str, seed: int, iterations: int) -> Iterator[object]:
    model, log_probs = _trained(text, seed, iterations)
    B = np.asarray(model.emissions)
    share = dict(zip(model.symbols, B[0] / B.sum(axis=0), strict=True))
    for name, side in [("State 1", 1), ("State 2", -1)]:
        letters = [letter for letter in share if side * (share[letter] - 0.5) > 0]
        yield f"{name} is likelier to emit: {' '.join(letters)}"
    if len(model.symbols) <= MOST_DRAWN:
        yield draw.heatmap(model.emissions, form=None, alt="Each state's emission probabilities.")
    transitions = Table(np.round(model.transitions, 3), model.states, model.states)
    yield draw.titled("Transitions", transitions)
    yield f"Log-likelihood: {log_probs[-1]:z.1f}"


@lru_cache(maxsize=500)
def _trained(text: str, seed: int, iterations: int) -> Run[HMM]:
    """A step of the slider costs one iteration."""
    pieces = _pieces(text)
    if iterations:
        return _trained(text, seed, iterations - 1).model.baum_welch(pieces, 1)
    symbols = sorted({letter for piece in pieces for letter in piece})
    found = len(set(symbols) - {"_"})
    if not 2 <= found <= MOST_LETTERS:
        mend = "Type a few sentences." if found < 2 else "Shorten it, or spell it in an alphabet."
        raise ValueError(
            f"This text has {found} different letter{'s' * (found != 1)}, "
            f"and there must be from 2 to {MOST_LETTERS}. {mend}"
        )
    return HMM.random([1, 2], symbols, seed).baum_welch(pieces, 0)


@lru_cache(maxsize=1)
def _pieces(text: str) -> list[list[str]]:
    """The text's letters, with _ for a space, in short pieces that can be worked on together."""
    letters = "_".join(word for word in tokenize(text.lower()) if word[0].isalpha())
    letters = re.sub("[가-힣]", _spelt_out, letters)
    return [list(letters[i : i + PIECE]) for i in range(0, len(letters), PIECE)]


def _spelt_out(syllable: re.Match[str]) -> str:
    """A Korean syllable as its two or three letters, each in the form that stands alone."""
    names = map(unicodedata.name, unicodedata.normalize("NFD", syllable[0]))
    return "".join(unicodedata.lookup(f"HANGUL LETTER {name.split()[-1]}") for name in names)
