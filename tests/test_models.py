"""Each shipped model is what its note says that `make models` built. If one fails, run that."""

import json
import re

import pytest

from tests.needs import ROOT
from tracetriage.domain.resources import MODELS
from tracetriage.learning.kinds import KINDS_FILE
from tracetriage.problems import classifier
from tracetriage.search.docs.ranking import WEIGHTS_FILE as DOCS_FILE
from tracetriage.search.frequencies import BACKGROUND_FILE
from tracetriage.search.issues import weights
from tracetriage.search.pulls.weights import WEIGHTS_FILE as PULLS_FILE
from tracetriage.search.vectors import SENTENCE_MODEL
from tracetriage.text.redaction import VOCABULARY_FILE
from tracetriage.training.provenance import checksum, note_of

BUILT = [
    KINDS_FILE,
    classifier.WEIGHTS_FILE,
    BACKGROUND_FILE,
    weights.WEIGHTS_FILE,
    VOCABULARY_FILE,
    PULLS_FILE,
    DOCS_FILE,
]


def note(model):
    return json.loads(note_of(model).read_text(encoding="utf-8"))


@pytest.mark.parametrize("model", BUILT, ids=lambda path: path.name)
def test_a_model_is_unedited_and_was_built_on_the_shipped_ones(model):
    assert note(model)["model"]["sha256"] == checksum(model)
    for each in note(model)["shipped"]:
        if MODELS / each["file"] in BUILT:  # a written file may change without a refit: a new problem needs none
            assert each["sha256"] == checksum(MODELS / each["file"])


def test_make_models_names_the_data_that_the_notes_do():
    recipe = (ROOT / "Makefile").read_text(encoding="utf-8").replace("\\\n", "")
    named = dict(re.findall(r"tracetriage (train\S*)\s+\$\(call trackers,(.*)\)", recipe))
    built_by = {
        "train-kinds": BUILT[:1],
        "train-problems": BUILT[1:2],
        "train": BUILT[2:4],
        "train-vocabulary": BUILT[4:5],
        "train-pulls": BUILT[5:6],
        "train-docs": BUILT[6:],
    }
    for command, models in built_by.items():
        noted = {each["file"].partition(".")[0] for model in models for each in note(model)["data"]}
        assert noted == set(named[command].split())


def test_the_weights_are_for_todays_sentence_model():
    assert note(PULLS_FILE)["sentence_model"] == note(DOCS_FILE)["sentence_model"] == SENTENCE_MODEL
    assert weights.shipped_model().sentence_model == note(weights.WEIGHTS_FILE)["sentence_model"] == SENTENCE_MODEL
