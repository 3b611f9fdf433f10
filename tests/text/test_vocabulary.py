"""Only wording that several people share gets into the vocabulary."""

import json

from click.testing import CliRunner

from tracetriage.cli import main


def test_one_persons_words_and_shared_numbers_stay_out(tmp_path):
    trackers = {
        "shelf": [
            ("first", "shelf jammed 48213977"),
            ("second", "shelf jammed 48213977"),
            *[("first", "plum tree")] * 9,
        ],
        "desk": [("third", "shelf jammed 48213977"), *((f"user-{n}", "drawer stuck") for n in range(6))],
    }
    for name, reports in trackers.items():
        issues = (
            {"number": number, "title": "", "body": f"OSError: {error}", "user": {"login": author}}
            for number, (author, error) in enumerate(reports, 1)
        )
        (tmp_path / f"{name}.jsonl").write_text("\n".join(map(json.dumps, issues)))
    out = tmp_path / "vocabulary.txt"

    assert CliRunner().invoke(main, ["train-vocabulary", str(tmp_path), "--out", str(out)]).exit_code == 0

    assert out.read_text().splitlines()[1:] == [
        "drawer stuck",
        "jammed",
        "oserror drawer shelf",
        "shelf jammed",
        "stuck",
    ]
    assert [each["issues_used"] for each in json.loads(out.with_suffix(".inputs.json").read_text())["data"]] == [7, 11]
