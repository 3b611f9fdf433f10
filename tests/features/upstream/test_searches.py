import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tracetriage.domain.lookup import Search
from tracetriage.features.upstream.dependencies import shipped_table
from tracetriage.features.upstream.searches import searches_for
from tracetriage.problems.catalog import shipped_catalog
from tracetriage.read import read_report
from tracetriage.read.report import Environment, Error, Frame, Report, Trace

BUG = Error("RuntimeError", "stride table was freed before its last use")
OWN = Frame("train_model", "/home/reporter/app/train.py", 3)


def installed(package, function):
    return Frame(function, f"/venv/lib/python3.12/site-packages/{package}/core.py", 1)


IN_TORCH = (installed("torch", "plan_strides"), installed("torch", "convolve"), installed("torch", "run_layer"), OWN)


def search(frames, error=BUG, language="python", own="acme/app", repositories=(), packages=None, uses=()):
    environment = Environment(packages=dict.fromkeys(uses, "1.0"))
    report = Report("", "", (Trace(language, error, tuple(frames)),), environment=environment)
    return searches_for(report, (), own, repositories, packages or {})


def searched(*args, **options):
    return list(dict.fromkeys(each.repository for each in search(*args, **options)))


def test_searches_for_the_message_and_for_the_innermost_frames():
    assert search(IN_TORCH) == (
        Search("pytorch/pytorch", 'repo:pytorch/pytorch is:issue "stride table was freed before its last use"'),
        Search("pytorch/pytorch", 'repo:pytorch/pytorch is:issue "plan_strides" "convolve" "RuntimeError"'),
    )


@pytest.mark.parametrize(
    ("language", "function", "file", "repository"),
    [
        ("python", "fit", r"C:\env\Lib\site-packages\sklearn\base.py", "scikit-learn/scikit-learn"),
        ("python", "parse", "/usr/lib/python3/dist-packages/google/protobuf/message.py", "protocolbuffers/protobuf"),
        ("python", "run", "/v/site-packages/langchain_core/a.py", "langchain-ai/langchain"),
        ("native", "void cv::Mat::create<int>(int)", None, "opencv/opencv"),
        ("native", "dgemm_kernel", "/usr/lib/libopenblas64_p.so.0", "OpenMathLib/OpenBLAS"),
        ("javascript", "walk", "/app/node_modules/.pnpm/x@1/node_modules/@babel/traverse/lib/a.js", "babel/babel"),
        ("javascript", "commit", "http://localhost/node_modules/.vite/deps/react-dom.js?v=1", "react/react"),
        ("java", "org.springframework.boot.Binder.bind", "Binder.java", "spring-projects/spring-boot"),
        ("java", "org.springframework.beans.Factory.make", "Factory.java", "spring-projects/spring-framework"),
        ("go", "github.com/jackc/pgx/v5/pgconn.(*Conn).read", "conn.go", "jackc/pgx"),
        ("rust", "<wgpu_core::Device as Drop>::release", None, "gfx-rs/wgpu"),
        ("dotnet", "Microsoft.EntityFrameworkCore.Query.Visitor.Visit", None, "dotnet/efcore"),
        ("ruby", "cast", "/gems/3.2.0/gems/activerecord-7.1.0/lib/a.rb", "rails/rails"),
        ("lua", "updateOutput", "/torch/install/share/lua/5.1/nn/Linear.lua", "torch/nn"),
    ],
)
def test_finds_the_repository_of_the_innermost_frame(language, function, file, repository):
    assert searched([Frame(function, file, 1)], language=language) == [repository]


def test_the_dependency_that_called_the_failing_one_is_searched_second():
    frames = [*IN_TORCH[:3], installed("transformers", "attend"), OWN]
    assert searched(frames) == ["pytorch/pytorch", "huggingface/transformers"]


def test_a_framework_that_only_called_the_failing_code_is_not_searched():
    assert searched([OWN, installed("flask", "dispatch")]) == []
    assert searched([installed("unlisted", "render"), installed("flask", "dispatch")]) == []


def test_never_searches_the_repository_itself_nor_its_callers():
    frames = [*IN_TORCH[:3], installed("transformers", "attend")]
    assert searched(frames, own="PyTorch/PyTorch", repositories=["pytorch/pytorch"]) == []


def test_config_adds_packages_and_repositories():
    assert searched([installed("ink_well", "render")], packages={"Ink-Well": "acme/ink"}) == ["acme/ink"]
    assert searched(IN_TORCH, packages={"torch": "acme/fork"}, repositories=["acme/core"]) == ["acme/fork", "acme/core"]


def test_an_error_can_name_its_source_and_the_reporters_functions_stay_out():
    found = search([OWN, Frame("launch_job", "run.py", 1)], Error("cv2.error", "the kernel is larger than the image"))
    assert found == (Search("opencv/opencv", 'repo:opencv/opencv is:issue "the kernel is larger than the image"'),)


def test_the_environment_says_whose_gpu_error_it_is():
    error = Error("RuntimeError", "CUDA error: operation not permitted when stream is capturing")
    assert searched([OWN], error, uses=["torch", "numpy"]) == ["pytorch/pytorch"]
    assert searched([OWN], error, uses=["torch", "jax"]) == []


@pytest.mark.parametrize(
    ("frames", "error"),
    [
        (IN_TORCH, Error("FileNotFoundError", "[Errno 2] No such file or directory: 'a.pt'")),
        (IN_TORCH, Error("TypeError", "convolve() got an unexpected keyword argument 'size'")),
        (IN_TORCH, Error("RuntimeError", "mat1 and mat2 shapes cannot be multiplied (1x2 and 3x4)")),
        (IN_TORCH[2:], Error("ValueError", "the kernel size must be an odd number")),
        (IN_TORCH, None),
    ],
)
def test_no_search_for_a_usage_error_or_a_hang(frames, error):
    assert search(frames, error, repositories=["acme/core"]) == ()


def test_a_segfault_is_searched_only_by_its_frames():
    report = read_report("It segfaults", "With torch 2.1:\n\nSegmentation fault (core dumped)")
    assert searches_for(report, shipped_catalog().recognise(report), None, ["acme/core"], {}) == ()
    frames = [Frame("at::native::fill_kernel(long)"), Frame("at::native::fill_out()")]
    found = search(frames, Error("SIGSEGV", "Segmentation fault"), "native")
    assert [each.query for each in found] == ['repo:pytorch/pytorch is:issue "fill_kernel" "fill_out"']


@pytest.mark.parametrize(
    "private",
    [
        "/home/hidden/data.bin",
        r"C:\Users\Ann Hidden\data.bin",
        "hidden@example.com",
        "https://example.com/hidden",
        "hidden.example.com",
        "'hidden'",
        "password: hidden",
        "token=hidden",
        "Bearer hidden",
        "for user hidden",
        "ghp_hidden0123456789abcdefghij",
        "repo:hidden/project",
        "-label:hidden",
    ],
)
def test_private_text_and_qualifiers_stay_out_of_a_query(private):
    found = search(IN_TORCH, Error("RuntimeError", f"the loader gave up on {private} after all"))
    assert "the loader gave up on" in found[0].query
    assert not any("hidden" in each.query.lower() for each in found)


PIECES = (
    st.sampled_from(['"', " OR ", " NOT ", "user:x ", "is:pr ", "long_word ", "\\", "\n", "assert ", "é "]) | st.text()
)


@given(st.lists(PIECES, max_size=80).map("".join), st.lists(PIECES | st.just("a" * 55), max_size=4))
def test_any_text_gives_queries_that_github_accepts(message, functions):
    frames = [*(installed("torch", function) for function in functions), *IN_TORCH]
    found = search(frames, Error("RuntimeError", message), repositories=["acme/a", "acme/b", "acme/c"])
    assert len(found) <= 3
    for each in found:
        terms = each.query.removeprefix(f"repo:{each.repository} is:issue ")
        assert re.fullmatch(r'"[\w ]+"(?: "[\w ]+")*', terms, re.A)
        assert len(terms) <= 256


def test_the_table_names_only_repositories():
    table = shipped_table()
    names = [*table.errors, *table.gpu_packages.values(), *(r for each in table.frames.values() for r in each.values())]
    assert [name for name in names if not re.fullmatch(r"[\w.-]+/[\w.-]+", name)] == []
