"""Each kind of part, made again from the fields that `describing.py` wrote."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from markovlib.chain import MarkovChain
from markovlib.gaussian import GaussianHMM
from markovlib.hmm import HMM
from markovlib.language.feedforward import NeuralNGram
from markovlib.language.ngram import NGramModel
from markovlib.language.rnn import RNN
from markovlib.language.smoothing import AbsoluteDiscount, AddK, Interpolated, KneserNey
from markovlib.saving import own
from markovlib.saving.archive import Fields
from markovlib.tables import Table
from markovlib.tagging.assistant import Assistant
from markovlib.tagging.crf import CRFTagger
from markovlib.tagging.features import FeatureIndex, default_features
from markovlib.tagging.hmm_tagger import Counts, HMMTagger
from markovlib.tagging.intents import IntentClassifier
from markovlib.tagging.loglinear import LogLinearTagger
from markovlib.tagging.memm import MEMMTagger
from markovlib.tagging.tagger import MostFrequentTagger
from markovlib.tagging.wordlists import WordLists
from markovlib.vocabulary import Label, index


def _table(saved: Fields, *labels: Sequence[Label]) -> Table:
    return Table(saved["values"], *labels, totals=saved["totals"])


def _steps(saved: Fields) -> Fields:
    """The arguments that chains and HMMs share."""
    states = saved["states"]
    stop = {"stop": _table(saved["stop"], states)} if saved.get("stop") else {}
    return stop | {
        "states": states,
        "start": _table(saved["start"], states),
        "transitions": _table(saved["transitions"], states, states),
    }


def _hmm(saved: Fields) -> HMM:
    emissions = _table(saved["emissions"], saved["states"], saved["symbols"])
    return HMM(**_steps(saved), symbols=saved["symbols"], emissions=emissions)


def _gaussian(saved: Fields) -> GaussianHMM:
    labels = saved["states"], saved["features"]
    means, variances = _table(saved["means"], *labels), _table(saved["variances"], *labels)
    return GaussianHMM(**_steps(saved), means=means, variances=variances)


def _ngram(saved: Fields) -> NGramModel:
    if "sample" not in saved:
        return NGramModel.from_data(saved, saved["smoothing"])
    try:
        lm = NGramModel.from_data(saved, saved["smoothing"])
    except Exception as error:  # the saved smoother raised none on these counts
        raise own.different("smoothing") from error
    if not np.allclose(own.sample_probs(lm), saved["sample"], rtol=1e-9, atol=0):
        raise own.different("smoothing")
    return lm


def _most_frequent(saved: Fields) -> MostFrequentTagger:
    rows = zip(saved["words"], saved["counts"], strict=True)
    counts = {word: Counter(dict(row)) for word, row in rows}
    return MostFrequentTagger(counts, Counter(dict(saved["totals"])))


def _hmm_tagger(saved: Fields) -> HMMTagger:
    emissions = {(word, tag): n for word, tag, n in saved["emissions"]}
    counts = Counts(tuple(saved["tags"]), saved["steps"], emissions)
    return HMMTagger.from_counts(counts, saved["suffix"], saved["shapes"])


def _log_linear(kind: type[LogLinearTagger], saved: Fields) -> LogLinearTagger:
    if "sample" in saved and own.sample_features(saved["function"]) != saved["sample"]:
        raise own.different("features")
    features = FeatureIndex(saved["function"])
    features.numbers = index(saved["features"])
    return kind(saved["tags"], features, saved["pairs"], saved["theta"])


def _classifier(saved: Fields) -> IntentClassifier:
    prior = Table(saved["prior"], saved["intents"])
    return IntentClassifier.from_models(prior, saved["models"], saved["min_count"], saved["lists"])


BUILDERS: dict[str, Callable[[Fields], Any]] = {
    "MarkovChain": lambda saved: MarkovChain(**_steps(saved)),
    "HMM": _hmm,
    "GaussianHMM": _gaussian,
    "AddK": lambda saved: AddK(saved["k"]),
    "Interpolated": lambda saved: Interpolated(saved["weights"]),
    "AbsoluteDiscount": lambda saved: AbsoluteDiscount(saved["discount"]),
    "KneserNey": lambda saved: KneserNey(saved["discount"]),
    "NGramModel": _ngram,
    "NeuralNGram": NeuralNGram.from_data,
    "RNN": RNN.from_data,
    "MostFrequentTagger": _most_frequent,
    "HMMTagger": _hmm_tagger,
    "WordLists": lambda saved: WordLists(dict(saved["entries"])),
    "default_features": lambda saved: default_features,
    "list_features": lambda saved: saved["lists"].features,
    "MEMMTagger": partial(_log_linear, MEMMTagger),
    "CRFTagger": partial(_log_linear, CRFTagger),
    "IntentClassifier": _classifier,
    "Assistant": lambda saved: Assistant(
        saved["classifier"], dict(saved["taggers"]), dict(saved["kinds"])
    ),
}
