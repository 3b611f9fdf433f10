from typing import get_args

from tracetriage.domain.effect import Effect
from tracetriage.review.effects import WORDS, describe, kind_name


def test_every_kind_of_effect_has_its_words():
    assert WORDS.keys() == {each.kind for each in get_args(Effect)}


def test_a_kind_that_a_later_release_logged_is_told_as_it_is():
    assert (describe("pin", "to the top"), kind_name("pin")) == ("pin to the top", "Pin")


def test_a_comment_names_whom_it_pings():
    assert describe("comment", "on-call") == "write the comment, which pings on-call"
