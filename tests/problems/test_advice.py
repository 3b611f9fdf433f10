"""Advice, questions and threads suit the report."""

import re

import pytest

from tracetriage.problems.advice import advice_for, questions_for, threads_for
from tracetriage.problems.problem import shipped_problems
from tracetriage.read import read_report

PROBLEMS = shipped_problems()
NATIVE_STACK = "Program received signal SIGSEGV\n#0  0x00005555 in parse (p=0x0) at parse.c:3\n#1  0x00005556 in main () at main.c:9"
PYTHON_STACK = 'Fatal Python error: Segmentation fault\n\nCurrent thread 0x00007f (most recent call first):\n  File "a.py", line 3 in f'


def advice(key, body):
    return " ".join(advice_for(PROBLEMS[key], read_report("Help", body)))


@pytest.mark.parametrize(
    ("key", "body", "command"),
    [
        ("hang", "I run python train.py", "py-spy dump"),
        ("hang", "Our Spring Boot service on JDK 17", "jstack"),
        ("hang", "Built with go1.22 on Linux", "kill -QUIT"),
        ("hang", "The page freezes in Firefox", "developer tools"),
        ("hang", "npm run build, Node 20", "node --inspect"),
        ("hang", "A .NET 8 worker", "dotnet-stack"),
        ("hang", "cargo run on macOS 14", "sample PID"),
        ("hang", "cargo run on Debian 12", "gdb -p"),
        ("native-segfault", "python demo.py", "faulthandler"),
        ("native-segfault", "game.exe on Windows 11", "cdb"),
        ("native-segfault", "On macOS 14", "lldb"),
        ("native-segfault", "./tool dies on Ubuntu", "gdb -batch"),
    ],
)
def test_a_symptom_gets_one_command_for_its_runtime(key, body, command):
    tips = advice_for(PROBLEMS[key], read_report("Help", body))
    assert command in tips[0]
    assert sum("paste" in tip for tip in tips) == 1


@pytest.mark.parametrize("key", ["hang", "native-segfault"])
@pytest.mark.parametrize("body", [NATIVE_STACK, PYTHON_STACK, "On Debian 12:\n$ python demo.py --all", "It just stops"])
def test_no_command_beside_a_stack_or_steps_or_for_an_unknown_runtime(key, body):
    assert "paste" not in advice(key, body)


@pytest.mark.parametrize(
    ("key", "body", "unsuitable"),
    [
        ("native-segfault", "I installed python3-zmq on Debian, and the linker dies", "faulthandler"),
        ("cudnn-error", "cuDNN error: CUDNN_STATUS_BAD_PARAM", "batch"),
        ("cuda-oom", "CUDA out of memory in the vllm server, under torch inference", "batch|no_grad|precision"),
        ("cuda-illegal-memory", "HIP error: an illegal memory access was encountered", "CUDA|compute-sanitizer"),
        ("python-default-encoding", "I did set PYTHONUTF8=1", "PYTHONUTF8"),
        ("mps-oom", "MPS backend out of memory", "nvidia"),
    ],
)
def test_advice_suits_the_cause_the_runtime_and_the_product(key, body, unsuitable):
    assert advice(key, body)
    assert not re.search(unsuitable, advice(key, body))


def test_a_web_app_gets_no_gpu_advice():
    text = advice("hang", "The React page freezes in Chrome").lower()
    assert not any(word in text for word in ["cuda", "gpu", "worker", "gdb"])


def test_advice_follows_the_form_of_the_error():
    assert "numpy<2" in advice("numpy-abi", "_ARRAY_API not found")
    assert "numpy<2" not in advice("numpy-abi", "module compiled against API version 0x10")
    assert "--shm-size" in advice("dataloader-worker-killed", "is killed by signal: Bus error")
    assert "--shm-size" not in advice("dataloader-worker-killed", "is killed by signal: Killed")


@pytest.mark.parametrize("key", [key for key, problem in PROBLEMS.items() if problem.kind == "cause"])
def test_every_example_gets_short_advice(key):
    for example in PROBLEMS[key].examples:
        tips = advice_for(PROBLEMS[key], read_report(example.title, example.text))
        assert 0 < len(" ".join(tips)) <= 450, example


def test_questions_are_dropped_once_answered():
    problem = PROBLEMS["cudnn-error"]
    assert questions_for(problem, read_report("Fails", "CUDA 11.8")) == ("your cuDNN version", "your GPU model")
    assert questions_for(problem, read_report("Fails", "CUDA 11.8, cuDNN 8.6, RTX 3090")) == ()
    assert questions_for(PROBLEMS["illegal-instruction"], read_report("Fails", "")) == ("your CPU model",)
    assert questions_for(PROBLEMS["illegal-instruction"], read_report("Fails", "Celeron N4020")) == ()


def test_threads_fit_the_report():
    urls = [link.url for link in threads_for(PROBLEMS["random-device"], read_report("rdseed failed", "64 threads"))]
    assert len(urls) == 3
    assert "boostorg" in urls[0]
    assert not any("tensorflow" in url for url in urls)


@pytest.mark.parametrize(
    ("key", "error"),
    [
        ("cuda-oom", "CUDA out of memory"),
        ("cuda-fork", "Cannot re-initialize CUDA in forked subprocess"),
        ("cuda-illegal-memory", "RuntimeError: CUDA error: an illegal memory access was encountered"),
    ],
)
def test_a_pytorch_report_gets_pytorch_threads_only(key, error):
    links = threads_for(PROBLEMS[key], read_report("Help", f"{error}\ntorch==2.3.0\ntensorflow==2.15.0"))
    assert [link.url.split("/")[3] for link in links] == ["pytorch"]


def test_a_cpp_program_gets_no_python_command():
    report = read_report("Segfault in my C++ program", "Python version: 3.10")
    assert "python" not in " ".join(advice_for(PROBLEMS["native-segfault"], report))


def test_cuda_advice_needs_a_missing_cuda_library():
    assert "CUDA" in advice("library-not-found", "libcublas.so.9.0: cannot open shared object file")
    assert "CUDA" not in advice("library-not-found", "DLL load failed\nI have cudnn64_7.dll in bin")


def test_a_symptom_has_no_stock_links():
    assert threads_for(PROBLEMS["hang"], read_report("It hangs")) == ()


@pytest.mark.parametrize(
    "stack",
    [
        "This is what the debugger shows:\n\n![image](https://example.com/1.png)",
        'It dies here:\n<img width="600" src="https://example.com/1">',
        "Stack of all threads: https://example.com/p/81",
        "[bt.txt](https://github.com/user-attachments/files/1/bt.txt)",
        "https://gist.github.com/someone/81",
        "I have attached the backtrace.",
        "```\nMesh::free\nWorld::clear\nmain\n```",
        "It goes through\n1. `mesh_free()`\n2. `world_clear()`\n3. `main()`",
        "Top frames:\n- memcpy\n- decode",
        "Innermost first: Mesh::free <- World::clear <- main",
        "The call stack is: memcpy, decode, main",
    ],
)
@pytest.mark.parametrize("key", ["hang", "native-segfault"])
def test_a_stack_in_any_form_is_not_asked_for_again(key, stack):
    assert "paste" not in advice(key, f"My C++ program on Debian 12.\n\n{stack}")


@pytest.mark.parametrize(
    "other",
    [
        "The window at that moment:\n![image](https://example.com/1.png)",
        "I could not get a backtrace.\n![image](https://example.com/1.png)",
        "I can attach a backtrace if you tell me how.",
        "I followed https://example.com/guide to the end.",
        "Installed:\n- boost\n- zlib\n- fmt",
        "Files:\nmesh_io.cpp\nworld_map.cpp\nmain.cpp",
        "### Backtrace\n\n_No response_\n\n### Shell\n\nbash",
        "log.info('start')\nrun.add_step(make_step())\nlog.info('done')",
        "Stack trace:\nnone\nThanks",
    ],
)
def test_other_pictures_links_and_lists_are_no_stack(other):
    assert "gdb -batch" in advice("native-segfault", f"My C++ program on Debian 12.\n\n{other}")


@pytest.mark.parametrize(("told", "is_asked"), [("It imports jax and then torch.", False), ("It uses jax.", True)])
def test_the_order_of_imports_is_not_asked_for_where_a_sentence_gives_it(told, is_asked):
    report = read_report("Fails", f"I run `python export.py`. {told}")
    assert ("the order of your imports" in questions_for(PROBLEMS["random-device"], report)) == is_asked
