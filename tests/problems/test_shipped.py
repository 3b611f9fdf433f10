"""The shipped problems and classifier. `MESSAGES` and the held-out cases are checked to be in no training report."""

import json
import re
import textwrap

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.problems import CASES
from tests.needs import sample
from tracetriage.cli import main
from tracetriage.domain.resources import MODELS, read_data
from tracetriage.problems import explain
from tracetriage.problems.catalog import THRESHOLD, shipped_catalog
from tracetriage.problems.mentions import MAX_QUOTE
from tracetriage.problems.problem import Problem, shipped_problems
from tracetriage.problems.signs import Page, Scanner
from tracetriage.problems.training import fit, own_samples, read_labels, written_reports, written_samples
from tracetriage.read import read_report
from tracetriage.read.report import Frame, Report, Trace
from tracetriage.training.trackers import labelled_issues

PROBLEMS = shipped_problems()

MESSAGES = [
    ("random-device", "terminate called after throwing an instance of 'std::system_error'\n  what():  random_device could not be read: Bad file descriptor"),
    ("cuda-device-assert", "Loss.cu:250: nll_loss_forward: block: [0,0,0], thread: [9,0,0] Assertion `t >= 0 && t < n_classes` failed."),
    ("native-segfault", "run.sh: line 4: 8121 Segmentation fault (core dumped) ./a.out"),
    ("cuda-oom", "render.py: CUDA out of memory. Tried to allocate 20.00 MiB"),
    ("nccl-timeout", "Watchdog caught collective operation timeout: WorkNCCL(SeqNum=5, OpType=ALLREDUCE)"),
    ("dataloader-worker-killed", "RuntimeError: DataLoader worker (pid 1290) is killed by signal: Terminated."),
    ("dataloader-worker-killed", "RuntimeError: DataLoader worker (pid(s) 12, 13) exited unexpectedly"),
    ("cuda-fork", "celery.WorkerError: Cannot re-initialize CUDA in forked subprocess."),
    ("cudnn-error", "RuntimeError: cuDNN error: CUDNN_STATUS_NOT_INITIALIZED"),
    ("cuda-driver-mismatch", "gpu-exporter: Failed to initialize NVML: Driver/library version mismatch"),
    ("cuda-no-kernel-image", "launch of matmul failed with CUDA error: no kernel image is available for execution on the device"),
    ("cuda-illegal-memory", "cudaMemcpy returned CUDA error 700: an illegal memory access was encountered"),
    ("undefined-symbol", "ImportError: /env/_ext.so: undefined symbol: _ZN2at5emptyE"),
    ("glibcxx-missing", "/lib/libstdc++.so.6: version `GLIBCXX_3.4.30' not found (required by ./app)"),
    ("numpy-abi", "ValueError: numpy.ndarray size changed, may indicate binary incompatibility. Expected 88 from C header, got 80"),
    ("numpy-abi", "ImportError: module compiled against API version 0xf but this version of numpy is 0xd"),
    ("duplicate-openmp", "OMP: Error #15: Initializing libiomp5md.dll, but found libiomp5md.dll already initialized."),
    ("illegal-instruction", "start.sh: line 9: 311 Illegal instruction (core dumped) ./encoder"),
    ("protobuf-descriptors", "Loading the schema raised TypeError: Descriptors cannot not be created directly."),
    ("static-tls", "ImportError: libgomp.so.1: cannot allocate memory in static TLS block"),
    ("library-not-found", "ImportError: libffi.so.7: cannot open shared object file: No such file or directory"),
]  # fmt: skip


def recognise(title, *texts):
    return shipped_catalog().recognise(read_report(title, *texts))


def held_out_cases():
    return [json.loads(line) for line in CASES.read_text(encoding="utf-8").splitlines()]


def seen_in(training_texts):
    """The messages and held-out cases that are part of one of the texts, whatever their numbers and punctuation."""

    def words(text):
        return " ".join(re.findall(r"[^\W\d]+", text.lower()))

    learned = "\n".join(map(words, training_texts))
    tests = [message for _, message in MESSAGES] + [f"{case['title']} {case['body']}" for case in held_out_cases()]
    return [text for text in tests if words(text) in learned]


def test_no_written_example_holds_a_test_report():
    assert seen_in(f"{report.title} {report.text}" for report, _ in written_reports(PROBLEMS.values())) == []


@pytest.mark.slow
def test_no_labelled_issue_holds_a_test_report():
    issues = [
        issue
        for tracker, labels in read_labels().items()
        for issue, _ in labelled_issues(sample(f"trackers/{tracker}.jsonl.gz"), labels)
    ]
    assert issues and seen_in(f"{issue.title} {issue.body}" for issue in issues) == []


def test_each_example_has_a_sign_and_each_problem_a_look_alike():
    scanner = Scanner(PROBLEMS.values())
    for key, problem in PROBLEMS.items():
        assert problem.examples and problem.look_alikes, key
        for example in problem.examples:
            assert key in scanner.scan(Page(Report(example.title, example.text))), example


def test_the_shipped_examples_pass_their_own_check():
    tester = explain.Tester(shipped_catalog(), PROBLEMS)
    assert [(key, result) for key in PROBLEMS for result in tester.try_examples(key) if not result.passed] == []


def test_a_problem_is_recognised_by_a_model_that_never_saw_its_examples():
    """So is a repository's own. The hang is left in, since no other problem has its words."""
    scanner, others = Scanner(PROBLEMS.values()), [problem for problem in PROBLEMS.values() if problem.id != "hang"]
    right = []
    for held_out in (others[0::2], others[1::2]):
        model = fit(written_samples([problem for problem in PROBLEMS.values() if problem not in held_out], scanner))
        tests = [sample for problem in held_out for sample in own_samples(problem, scanner)]
        right += [(model.confidence(mention) >= THRESHOLD) == has_it for mention, has_it in tests]
    assert sum(right) >= 0.85 * len(right)


def test_held_out_reports():
    cases = held_out_cases()
    assert len(wrong_answers(cases)) <= 0.1 * len(cases)


def test_files_agree_with_each_other():
    for problem in PROBLEMS.values():
        assert problem.advice
        assert set(problem.beats) <= PROBLEMS.keys()
    assert len(PROBLEMS) == len(list((MODELS / "problems").rglob("*.yml")))  # no id is in two folders


@pytest.mark.parametrize(("key", "message"), MESSAGES)
def test_a_message_survives_any_wrap(key, message):
    for width in range(24, 80, 3):
        lines = [part for line in message.splitlines() for part in textwrap.wrap(line.replace(" ", "\0"), width)]
        wrapped = "\n".join(lines).replace("\0", " ")
        assert [match.problem.id for match in recognise("Help", wrapped)] == [key], wrapped


@pytest.mark.parametrize(("key", "message"), MESSAGES)
@pytest.mark.parametrize(
    "damage",
    [
        lambda text: "I ran it. " + text.replace("\n", " ") + " What now?",
        lambda text: textwrap.indent(text, "[rank3]: "),
        lambda text: text.replace("`", "").replace("\n", "\r\n").replace(" ", "\xa0"),
        lambda text: json.dumps({"log": text}),
        lambda text: f"运行时报错{text}请问怎么解决",
    ],
)
def test_a_message_survives_paste_damage(key, message, damage):
    assert [match.problem.id for match in recognise("Help", damage(message))] == [key]


def test_a_warning_is_not_the_problem_when_a_fatal_error_follows():
    warning = "UserWarning: CUDA initialization: The NVIDIA driver on your system is too old (found version 11020)."
    assert [match.problem.id for match in recognise("Help", warning)] == ["cuda-driver-mismatch"]
    assert recognise("Help", f"{warning}\nKeyError: 'label'") == ()


def test_a_reply_can_bring_the_cause():
    assert recognise("Hang at import", "It never returns.")[0].problem.id == "hang"
    (match,) = recognise("Hang at import", "It never returns.", "With no terminal: random_device could not be read")
    assert match.problem.id == "random-device"


def test_a_demangled_frame_is_evidence():
    trace = Trace("native", None, (Frame("std::random_device::_M_init"),))
    (match,) = shipped_catalog().recognise(Report("Crash", "See the stack.", (trace,)))
    assert (match.problem.id, match.evidence) == ("random-device", "std::random_device::_M_init")


@pytest.mark.parametrize(
    ("body", "evidence"),
    [
        ("2020-01-01 10:00:00.1: E cuda_dnn.cc:329] Could not create cudnn handle: CUDNN_STATUS_ALLOC_FAILED", "Could not create cudnn handle: CUDNN_STATUS_ALLOC_FAILED"),
        (f"{'/very/long' * 20}.cu:9: block: [1,0,0], thread: [2,0,0] Assertion `srcIndex < srcSelectDimSize` failed.", "Assertion srcIndex < srcSelectDimSize failed"),
        ("/lib/libstdc++.so.6: version `GLIBCXX_3.4.30' not found (required by /opt/app)", "libstdc++.so.6: version GLIBCXX_3.4.30 not found"),
        ("@ 0x0 (unknown) Segmentation fault (core dumped) Job ended badly!", "Segmentation fault (core dumped)"),
        ("F/libc (912): Fatal signal 11 (SIGSEGV), code 1, fault addr 0x0", "signal 11 (SIGSEGV)"),
        ("ImportError: DLL load failed with error code -1073741795", "ImportError: DLL load failed with error code -1073741795"),
        ("pkg.errors_impl.ResourceExhaustedError: OOM when allocating tensor with shape[8,8,4096] on /gpu:0", "ResourceExhaustedError: OOM when allocating tensor"),
        ('Running 2 jobs gave "CUDA error: out of memory" on the second', "CUDA error: out of memory"),
        ("The importer hangs after reading the first few files (how many differs from one run to the next, as far as I can tell), but it uses no CPU.", "The importer hangs after reading the first few files (how many differs from one run to the next, as far as I can tell)"),
        ("Thanks for the tool. With two workers it hangs forever. Any idea?", "With two workers it hangs forever"),
    ],
)  # fmt: skip
def test_the_evidence_is_the_telling_part_of_the_line(body, evidence):
    assert recognise("Help", body)[0].evidence == evidence


def test_a_description_is_quoted_before_a_terse_title():
    body = "Hello. The importer hung after it had read the first few files."
    assert recognise("why it hangs", body)[0].evidence == "The importer hung after it had read the first few files"
    title = "The importer hangs after it has read the first few files"
    assert recognise(title, "Then it hangs.")[0].evidence == title


def test_two_independent_causes_are_both_stated():
    matches = recognise("Two errors", "_ARRAY_API not found\n\nOMP: Error #15: Initializing libomp.dylib")
    assert [match.problem.id for match in matches] == ["numpy-abi", "duplicate-openmp"]


@given(st.text(), st.text(), st.sampled_from(MESSAGES))
def test_evidence_is_always_one_short_line(before, after, case):
    for match in shipped_catalog().recognise(Report(before, f"{before}\ud800{case[1]}{after}")):
        assert 0 < len(match.evidence) <= MAX_QUOTE
        assert "\n" not in match.evidence


def wrong_answers(cases):
    answers = [[match.problem.id for match in recognise(case["title"], case["body"])] or [None] for case in cases]
    return [case["id"] for case, found in zip(cases, answers, strict=True) if found[0] not in case["expect"]["problem"]]


@pytest.mark.parametrize("name", ["founding", "problems", "restraint", "ecosystems"])
def test_sample_cases(name):
    cases = map(json.loads, sample(f"cases/{name}.jsonl").read_text(encoding="utf-8").splitlines())
    assert wrong_answers([case for case in cases if "problem" in case["expect"]]) == []


def test_training_needs_the_labelled_issues(tmp_path):
    (tmp_path / "uv.jsonl").write_text(json.dumps({"number": 1, "title": "It hangs", "body": ""}))
    result = CliRunner().invoke(main, ["train-problems", str(tmp_path), "--out", str(tmp_path / "weights.tsv")])
    assert (result.exit_code, "has none of the issues" in result.output) == (1, True)


@pytest.mark.slow
def test_real_issues_of_a_tracker_that_the_model_never_saw(tmp_path):
    for name in ("rocm", "uv", "hadoop", "pytorch", "nlbse2024"):
        (tmp_path / f"{name}.jsonl.gz").symlink_to(sample(f"trackers/{name}.jsonl.gz"))
    result = CliRunner().invoke(main, ["train-problems", str(tmp_path), "--out", str(tmp_path / "weights.tsv")])
    right, stated, due = map(int, re.search(r"uv: (\d+) of (\d+) stated are right, and (\d+)", result.output).groups())
    assert right >= 0.85 * stated and right >= 0.7 * due


def test_every_shipped_file_passes_the_checks_of_a_repositorys_own():
    for path in (MODELS / "problems").glob("*/*.yml"):
        assert Problem.model_validate({"id": path.stem, **read_data(path)}) == PROBLEMS[path.stem]
