import os
import re

import pytest
from hypothesis import settings

from markovlib.corpus.cache import is_cached

# A progress line depends on the clock, so it would differ from a notebook's stored output.
os.environ["MARKOVLIB_QUIET"] = "1"

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50)
settings.load_profile("seeded")

SLOW = re.compile(
    r"\.ipynb$|^tests/(browser|drills|projects|classroom|book/test_(catalog|practice))"
    r"|^README|^markovlib/tagging/(assistant|dialogue)"  # each of these doctests trains the chatbot
)
LAB_DATA = {
    "real-assistant.ipynb": ["snips"],
    "real-text.ipynb": ["ud-english-ewt", "wnut17"],
    "dna.ipynb": ["phage-lambda"],
    "hearing-digits.ipynb": ["spoken-digits"],
    "aligning-translations.ipynb": ["xl-wa"],
}


def require_data(name):
    """Tests never download. Without its data a test is skipped, or in CI fails."""
    name = {"ewt": "ud-english-ewt"}.get(name, name)
    if not is_cached(name):
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop(f"The data set {name} is not downloaded. Run `make data` or `markovlib data`.")


@pytest.fixture(scope="session")
def lab_data():
    return require_data


def pytest_itemcollected(item):
    """`make quick` leaves out kernels, browsers, lab data, and sweeps over the whole course."""
    if SLOW.search(item.nodeid.partition("::")[0]) or "lab_data" in getattr(
        item, "fixturenames", ()
    ):
        item.add_marker("slow")


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    for name in LAB_DATA.get(item.path.name, ()):
        require_data(name)
