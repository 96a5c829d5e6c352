"""The explorer of "The Markov assumption"."""

import math
import re
from collections.abc import Iterator
from itertools import pairwise

from markovlib import draw
from markovlib.chain import MarkovChain
from markovlib.corpus.tokenizer import tokenize
from markovlib.explore import Slider, Text, explorer
from markovlib.limits import MAX_DRAWN_STATES
from markovlib.vocabulary import END, START, UNK, Sentence

MAX_TYPES = MAX_DRAWN_STATES - 2  # START and END are drawn too


def typed_sentences(text: str) -> list[Sentence]:
    """The sentences in a text box. A line end divides them, and so does a typed START or END.

    >>> typed_sentences("<s> I am Sam </s> <s> Sam is <unk> </s>")
    [['I', 'am', 'Sam'], ['Sam', 'is', '<unk>']]
    """
    sentences = []
    for piece in re.split(f"{START}|{END}|[\r\n]", text, flags=re.IGNORECASE):
        words: Sentence = []
        for part in re.split(f"({UNK})", piece, flags=re.IGNORECASE):
            words += [UNK] if part.lower() == UNK else tokenize(part)
        if words:
            sentences.append(words)
    return sentences


def read_corpus(text: str) -> list[Sentence]:
    """The sentences in a text box that must not be empty."""
    if not (sentences := typed_sentences(text)):
        raise ValueError("Type a corpus: a few short sentences that share some words.")
    return sentences


@explorer(
    "Walk the chain",
    text=Text("Sentence to learn from", "sharukh khan salman khan amir khan zaheer khan"),
    seed=Slider("Walk number", 0, 20, value=0),
    steps=Slider("Steps", 0, 24, value=3, play=True),
)
def walk_the_chain(text: str, seed: int, steps: int) -> Iterator[object]:
    sentences = typed_sentences(text)
    if not sentences:
        raise ValueError(
            "Type a sentence in which some word is repeated, such as: the cat saw the dog"
        )
    types = {word for words in sentences for word in words}
    if len(types) > MAX_TYPES:
        raise ValueError(
            f"Type a shorter sentence, with at most {MAX_TYPES} different words, so that the "
            f"diagram has room. Yours has {len(types)}, counting punctuation marks."
        )
    chain = MarkovChain.fit(sentences, end=True)
    walk = [START, *chain.sample(steps, seed)]
    walk = walk[: walk.index(END) + 1] if END in walk else walk
    yield draw.state_diagram(chain.transitions, start=chain.start, path=walk)
    yield "The walk: " + " ".join(walk)
    if steps:
        odds = [chain.start[walk[1]], *(chain.transitions[a, b] for a, b in pairwise(walk[1:]))]
        factors = " × ".join(f"{p:.3g}" for p in odds)
        yield f"Its probability: {factors} = {math.prod(odds):.3g}"
    if END in walk:
        yield "The walk has reached END. Try another walk number."
