"""Loading a file of weights: an earlier release's, another sentence model's, and one that is none."""

import json
from dataclasses import asdict, replace

import pytest

from tracetriage.domain.errors import UserError
from tracetriage.search.issues.weights import Judge, Linear, Model, Weights, shipped_model
from tracetriage.search.vectors import SENTENCE_MODEL
from tracetriage.training.provenance import write_weights


def weights_of(*features):
    linear = Linear(dict.fromkeys(features, 1.0), 0.5)
    return Weights(linear, Judge(linear, {"medium": 0.0}), Judge(linear, {"medium": 1.0}))


def test_a_file_of_an_earlier_release_gets_todays_names(tmp_path):
    old = {"words": weights_of("text", "story"), "meaning": weights_of("story_mass", "meaning_title")}
    (tmp_path / "weights.json").write_text(json.dumps({name: asdict(each) for name, each in old.items()}))
    model = Model.load(tmp_path / "weights.json")
    assert model.words == weights_of("text", "description")
    assert model.embedding == weights_of("description_mass", "embedding_title")


def test_so_does_one_that_was_fitted_without_vectors(tmp_path):
    (tmp_path / "weights.json").write_text(json.dumps({"words": asdict(weights_of("story")), "meaning": None}))
    model = Model.load(tmp_path / "weights.json")
    assert (model.words, model.embedding) == (weights_of("description"), None)


@pytest.mark.parametrize(("fitted_to", "is_used"), [(SENTENCE_MODEL, True), ("another/model@1", False), (None, False)])
def test_weights_for_vectors_are_used_only_with_their_own_sentence_model(tmp_path, caplog, fitted_to, is_used):
    shipped = shipped_model()
    write_weights(replace(shipped, sentence_model=fitted_to), tmp_path / "weights.json")
    chosen = Model.load(tmp_path / "weights.json").weights_for(shipped.embedding.ranker.weights)
    assert chosen == (shipped.embedding if is_used else shipped.words)
    assert ("by words alone" in caplog.text) != is_used


@pytest.mark.parametrize("content", [b"", b"[]", b"{}", b'{"meaning": 1}', b"\xff\xfe"])
def test_another_file_is_refused(tmp_path, content):
    (tmp_path / "weights.json").write_bytes(content)
    with pytest.raises(UserError, match="not a file of weights"):
        Model.load(tmp_path / "weights.json")
