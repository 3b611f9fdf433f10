"""A repository's own problem files."""

import pytest

from tracetriage.domain.errors import UserError
from tracetriage.problems.advice import advice_for
from tracetriage.problems.catalog import load_catalog, shipped_catalog
from tracetriage.read import read_report

MINIMAL = "signs: lock file is stale\nadvice: Delete `app.lock`.\n"


def stated(files, title, body=""):
    return [match.problem.id for match in load_catalog(files).recognise(read_report(title, body))]


def test_a_sign_and_a_line_of_advice_are_enough():
    report = read_report("Won't start", "fatal: Lock file is\nstale (pid 4)")
    (match,) = load_catalog({".github/tracetriage/problems/stale-lock.yml": MINIMAL}).recognise(report)
    assert (match.problem.id, match.problem.title) == ("stale-lock", "Stale lock")
    assert advice_for(match.problem, report) == ("Delete `app.lock`.",)


@pytest.mark.parametrize(
    ("title", "body"),
    [("Docs: explain 'lock file is stale'", ""), ("Slow", "I don't see lock file is stale."), ("Bug", "- [ ] lock file is stale")],
)  # fmt: skip
def test_a_new_sign_inherits_denials_and_requests(title, body):
    assert stated({"stale-lock.yml": MINIMAL}, title, body) == []


def test_own_problems_come_before_shipped_ones():
    files = {"stale-lock.yml": MINIMAL}
    assert stated(files, "It hangs", "lock file is stale") == ["stale-lock"]
    assert stated(files, "Crash", "CUDA out of memory\nlock file is stale") == ["stale-lock", "cuda-oom"]
    files = {"stale-lock.yml": MINIMAL + "beats: cuda-oom"}
    assert stated(files, "Crash", "CUDA out of memory\nlock file is stale") == ["stale-lock"]


@pytest.mark.parametrize(
    ("body", "found"), [("error E42.", ["a"]), ("error E421", []), ("type42", []), ("0xC0DE", ["a"])]
)
def test_short_signs_are_whole_words_and_stay_text(body, found):
    assert stated({"a.yml": "signs: [E42, 0xC0DE]"}, "Fails", body) == found


def test_conditions_on_a_sign():
    files = {"a.yml": "unless: wine\nsigns:\n- {pattern: 'port \\d+ is taken', when: windows, unless: retrying}"}
    assert stated(files, "On Windows", "port 80 is\n taken") == ["a"]
    assert stated(files, "On Linux", "port 80 is taken") == []
    assert stated(files, "On Windows", "port 80 is taken, retrying") == []
    assert stated(files, "On Windows", "port 80 is taken\n\nunder Wine") == []


def test_look_alikes_teach_the_classifier():
    rule = "phrases: [out of sync]\nexamples: [The audio is out of sync with the picture, Sound drifts out of sync]\n"
    taught = rule + "look_alikes: [The lockfile is out of sync with the manifest, My branch is out of sync with main]"
    assert stated({"drift.yml": rule}, "The lockfile is out of sync") == ["drift"]
    assert stated({"drift.yml": taught}, "The lockfile is out of sync") == []
    assert stated({"drift.yml": taught}, "The audio goes out of sync") == ["drift"]


def test_an_override_keeps_the_keys_that_it_leaves_out():
    catalog = load_catalog({"cuda-oom.yml": "advice: Pass `--small`.\nissue: '#12'"})
    (match,) = catalog.recognise(read_report("CUDA out of memory"))
    assert (match.problem.issue, match.problem.title) == (12, "GPU out of memory")
    assert [tip.text for tip in match.problem.advice] == ["Pass `--small`."]
    assert shipped_catalog().problems["cuda-oom"].issue is None


def test_a_problem_can_be_disabled():
    files = {"hang.yml": "disabled: true"}
    assert "hang" not in load_catalog(files).problems
    assert stated(files, "It hangs") == []
    assert stated(files, "It segfaults") == ["native-segfault"]


def test_a_file_as_windows_saves_it():
    messy = "\ufeff\r\nSigns:\r\n  - lock file is stale\r\n\r\nAdvice: Delete `app.lock`.\r\nlook-alikes:\r\n"
    assert load_catalog({"Lock.YML": messy}).problems["lock"] == load_catalog({"lock.yml": MINIMAL}).problems["lock"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "expected keys"),
        ("advice: Restart.", "signs: a problem needs at least one"),
        ("signs: abc\nadvise: x", "line 2: advise: unknown key; did you mean advice?"),
        ("signs:\n- abc\n- OSError: no space", "line 3: signs[2].oserror: unknown key; put a text that contains ': ' in quotes"),
        ("signs: [{pattern: '(?<=a)b'}]", "signs[1].pattern: not an RE2 pattern"),
        ("signs: [{pattern: 'a*'}]", "signs[1]: the pattern matches an empty text"),
        ("signs: [{pattern: 'a.{900}'}]", "signs[1].pattern: the pattern is too complex"),
        ("signs: [{pattern: " + "a" * 1001 + "}]", "signs[1].pattern: String should have at most 1000"),
        ("signs: ['!!']", "signs[1]: needs at least 3 letters"),
        ("signs: abc\nissue: #12", "line 2: issue: must be an issue's number"),
        ("signs: abc\nkind: bug", "kind: Input should be 'cause' or 'symptom'"),
        ("signs: abc\nbeats: nothing", "beats: no other problem has the id nothing"),
        ("signs: abc\nid: none", "id: must be"),
        ("signs: abc\nthreads: [{url: 'javascript:x', title: a}]", "threads[1].url: must be an https:// address"),
        ("signs: abc\nadvice: [{text: a, for: cobol}]", "advice[1].for[1]: Input should be 'python'"),
        ("signs: [abc", "not valid YAML"),
        ("signs: abc\n#" + "x" * 100_000, "longer than 100,000 characters"),
    ],
    ids=lambda value: value[:30],
)  # fmt: skip
def test_errors_name_the_file_and_the_key(text, message):
    with pytest.raises(UserError) as error:
        load_catalog({"mine.yml": text})
    assert str(error.value).startswith("mine.yml: ")
    assert message in str(error.value)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.yml": MINIMAL, "a.yaml": MINIMAL}, "a.yml: id: a.yaml already has the id a"),
        ({f"p{n}.yml": MINIMAL for n in range(101)}, "the limit is 100"),
        ({f"p{n}.yml": f"signs: [{'abc, ' * 100}]" for n in range(21)}, "may have 2,000 signs"),
        ({f"p{n}.yml": f"signs: abc\nexamples: [{'abc, ' * 100}]" for n in range(21)}, "may have 2,000 examples"),
        ({"a.yml": "signs:\n" + "- pattern: 'a.{400}'\n" * 50}, "together are too complex"),
    ],
)
def test_limits_on_all_files_together(files, message):
    with pytest.raises(UserError, match=message):
        load_catalog(files)


@pytest.mark.parametrize("sign", ["cache is corrupt", "{pattern: 'cache (is|was) corrupt'}"])
@pytest.mark.parametrize(
    "body", ["error: cache is corrupt", "cache is corrupt", "In the test job:\n```\nfatal: cache is corrupt (entry 7)\n```"]
)  # fmt: skip
def test_a_look_alike_counts_only_against_its_like(sign, body):
    files = {"a.yml": f"signs: [{sign}]\nlook_alikes: cache is corrupt in the demo data"}
    assert stated(files, "It stops", body) == ["a"]
    assert stated(files, "", "cache is corrupt in the demo data") == []


def test_look_alikes_leave_other_problems_alone():
    files = {"a.yml": "signs: cache is corrupt\nlook_alikes: ['error: cache is corrupt', cache is corrupt]"}
    report = read_report("", "error: CUDA out of memory")
    assert load_catalog(files).recognise(report) == shipped_catalog().recognise(report) != ()
