import pytest

from tracetriage.read.stances import stance_of


@pytest.mark.parametrize(
    ("reply", "stance"),
    [
        ("It is the same.", "same"),
        ("@helper-bot looks like the same bug, I'll follow #4.", "same"),
        ("Good find. Closing this as a duplicate of #4", "same"),
        ("I think it's covered by #4, thanks", "same"),
        ("It’s not the same: mine needs no zoom.", "differs"),
        ("Mine differs. The ruler is fine, and the grid is off.", "differs"),
        ("Thanks, but #4 is a different problem.", "differs"),
        ("I don't believe this is a duplicate", "differs"),
        ("Is it the same as #4?", None),
        ("Not sure, it is the same as far as I can tell.", None),
        ("It is the same after upgrading.", None),
        ("It is different on Windows.", None),
        ("Same error with a new profile.", None),
        ("It's the same bug, but only in part.", None),
        ("It is the same. Well, not the same.", None),
        ("> It is the same.\n\nWho says so", None),
        ("```\nsame\n```", None),
        ("这是同一个问题", None),
    ],
)
def test_only_a_plain_statement_is_read(reply, stance):
    assert stance_of(reply, is_only_question=False) == stance_of(reply, is_only_question=True) == stance


@pytest.mark.parametrize(
    ("reply", "stance"),
    [("Yes, thank you!", "same"), ("Nope", "differs"), ("Yes, the upgrade helped.", None), ("No idea", None)],
)
def test_a_bare_yes_or_no_counts_only_where_nothing_else_was_asked(reply, stance):
    assert (stance_of(reply, is_only_question=True), stance_of(reply, is_only_question=False)) == (stance, None)
