"""What is written for each kind of model. `building.py` is the way back.

These kinds and fields are format 1. A model's attributes may change; what is written here may not,
without a new format version.
"""

from collections.abc import Callable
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
from markovlib.saving.archive import Fields, Part
from markovlib.tables import Table
from markovlib.tagging.assistant import Assistant
from markovlib.tagging.crf import CRFTagger
from markovlib.tagging.features import FeatureFunction, default_features
from markovlib.tagging.hmm_tagger import HMMTagger
from markovlib.tagging.intents import IntentClassifier
from markovlib.tagging.loglinear import LogLinearTagger
from markovlib.tagging.memm import MEMMTagger
from markovlib.tagging.tagger import MostFrequentTagger
from markovlib.tagging.wordlists import WordLists


def describe(model: object) -> Part:
    """A subclass is refused, for it would come back without its own methods."""
    if type(model) not in MODELS:
        raise TypeError(
            f"Cannot save a {type(model).__name__}. ml.save(model, path) takes one of the "
            f"library's own models: {', '.join(kind.__name__ for kind in MODELS)}."
        )
    return Part(type(model).__name__, MODELS[type(model)](model))


def _table(table: Table | None) -> Fields | None:
    return None if table is None else {"values": table.values, "totals": table.totals}


def _chain(model: MarkovChain | HMM | GaussianHMM) -> Fields:
    return {
        "states": list(model.states),
        "start": _table(model.start),
        "transitions": _table(model.transitions),
    }


def _hmm(hmm: HMM) -> Fields:
    return _chain(hmm) | {
        "stop": _table(hmm.stop),
        "symbols": list(hmm.symbols),
        "emissions": _table(hmm.emissions),
    }


def _gaussian(hmm: GaussianHMM) -> Fields:
    return _chain(hmm) | {
        "stop": _table(hmm.stop),
        "features": list(hmm.means.columns),
        "means": _table(hmm.means),
        "variances": _table(hmm.variances),
    }


def _ngram(lm: NGramModel) -> Fields:
    if lm.smoothing is None:
        return lm.to_data() | {"smoothing": None}
    if (kind := type(lm.smoothing)) in SMOOTHERS:
        setting = _numbers(getattr(lm.smoothing, SMOOTHERS[kind]))
        return lm.to_data() | {"smoothing": Part(kind.__name__, {SMOOTHERS[kind]: setting})}
    stand_in = own.stand_in("smoothing", lm.smoothing)
    return lm.to_data() | {"smoothing": stand_in, "sample": own.sample_probs(lm)}


def _numbers(setting: Any) -> Any:
    """A smoother's setting, which may be a Fraction or an array, as the floats that it acts as."""
    if np.ndim(setting):
        floats = list(map(float, np.ravel(setting)))
        return floats if isinstance(setting, list) else tuple(floats)
    return setting if isinstance(setting, int | None) else float(setting)


def _most_frequent(tagger: MostFrequentTagger) -> Fields:
    return {
        "words": list(tagger.counts),
        "counts": [list(map(list, row.items())) for row in tagger.counts.values()],
        "totals": list(map(list, tagger.totals.items())),
    }


def _hmm_tagger(tagger: HMMTagger) -> Fields:
    return {
        "tags": list(tagger.tags),
        "steps": tagger.counts.steps,
        "emissions": [[word, tag, n] for (word, tag), n in tagger.counts.emissions.items()],
        "suffix": tagger.suffix,
        "shapes": bool(tagger.shapes),
    }


def _log_linear(tagger: LogLinearTagger) -> Fields:
    return _function(tagger.features.function) | {
        "tags": list(tagger.tags),
        "features": list(map(str, tagger.features.numbers)),
        "pairs": tagger.pairs,
        "theta": tagger.theta,
    }


def _function(function: FeatureFunction) -> Fields:
    if function is default_features:
        return {"function": Part("default_features", {})}
    lists = getattr(function, "__self__", None)
    if type(lists) is WordLists and function == lists.features:
        return {"function": Part("list_features", {"lists": _lists(lists)})}
    return {"function": own.stand_in("features", function), "sample": own.sample_features(function)}


def _lists(lists: WordLists) -> Part:
    if type(lists) is not WordLists:
        raise TypeError(f"Cannot save a {type(lists).__name__}. Use ml.WordLists itself.")
    return Part("WordLists", {"entries": list(map(list, lists.entries.items()))})


def _classifier(classifier: IntentClassifier) -> Fields:
    return {
        "intents": list(classifier.intents),
        "prior": classifier.prior.values,
        "models": list(map(describe, classifier.models)),
        "min_count": classifier.min_count,
        "lists": classifier.lists and _lists(classifier.lists),
    }


def _assistant(bot: Assistant) -> Fields:
    taggers = {intent: describe(tagger) for intent, tagger in bot.taggers.items()}
    functions = [tagger.fields for tagger in taggers.values() if "sample" in tagger.fields]
    if any(fields["sample"] != functions[0]["sample"] for fields in functions):
        raise ValueError(
            "The taggers have different feature functions of your own, and ml.load takes just "
            "one. Save the classifier and each tagger in a file of its own."
        )
    return {
        "classifier": describe(bot.classifier),
        "taggers": list(map(list, taggers.items())),
        "kinds": list(map(list, bot.kinds.items())),
    }


SMOOTHERS: dict[type, str] = {  # each with its one setting
    AddK: "k",
    Interpolated: "weights",
    AbsoluteDiscount: "discount",
    KneserNey: "discount",
}
MODELS: dict[type, Callable[[Any], Fields]] = {
    MarkovChain: _chain,
    HMM: _hmm,
    GaussianHMM: _gaussian,
    NGramModel: _ngram,
    NeuralNGram: NeuralNGram.to_data,
    RNN: RNN.to_data,
    MostFrequentTagger: _most_frequent,
    HMMTagger: _hmm_tagger,
    MEMMTagger: _log_linear,
    CRFTagger: _log_linear,
    IntentClassifier: _classifier,
    Assistant: _assistant,
}
