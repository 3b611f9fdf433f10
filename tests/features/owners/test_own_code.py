import pytest

from tracetriage.read.own_code import own_frames
from tracetriage.read.report import Frame, Trace

FILES = """setup.py train.py utils.py test.py widgets/__init__.py widgets/core.py widgets/utils.py widgets/torch/serialization.py
    widgets/json/decoder.py src/gadgets/io.py examples/keras/layers.py third_party/six/moves.py layers/loss.lua csrc/kernel.cc
    csrc/a/twin.cc csrc/b/twin.cc lib/render.js packages/parser/lib/parse.js src/main.rs src/engine.rs server/handler.go
    core/src/main/java/org/acme/Pool.java lib/widgets/client.rb json/encoder.py"""
TREE = frozenset(FILES.split())


@pytest.mark.parametrize(
    ("language", "file", "path"),
    [
        ("python", "/home/u/code/widgets/core.py", "widgets/core.py"),
        ("python", "C:\\work\\fork\\widgets\\utils.py", "widgets/utils.py"),
        ("python", "./train.py", "train.py"),
        ("python", "/home/u/widgets-main/train.py", "train.py"),
        ("python", "/home/u/thesis/train.py", None),
        ("python", "test.py", None),
        ("python", "core.py", None),
        ("python", "/venv/lib/python3.12/site-packages/widgets/core.py", "widgets/core.py"),
        ("python", "/venv/lib/python3.12/site-packages/gadgets/io.py", "src/gadgets/io.py"),
        ("python", "/venv/lib/python3.12/site-packages/requests/utils.py", None),
        ("python", "/venv/lib/python3.12/site-packages/other/widgets/core.py", None),
        ("python", "/venv/lib/python3.12/site-packages/torch/serialization.py", None),
        ("python", "/venv/lib/python3.12/site-packages/keras/layers.py", None),
        ("python", "/venv/lib/python3.12/site-packages/six/moves.py", None),
        ("python", "/venv/lib/python3.12/site-packages/utils.py", None),
        ("python", "/usr/lib/python3.12/json/encoder.py", None),
        ("lua", "layers/loss.lua", "layers/loss.lua"),
        ("lua", "/opt/torch/install/share/lua/5.1/nn/layers/loss.lua", None),
        ("native", "../csrc/kernel.cc", "csrc/kernel.cc"),
        ("native", "kernel.cc", "csrc/kernel.cc"),
        ("native", "twin.cc", None),
        ("javascript", "/app/node_modules/widgets/lib/render.js", "lib/render.js"),
        ("javascript", "/app/node_modules/other/lib/render.js", None),
        ("javascript", "/app/node_modules/widgets/node_modules/other/lib/render.js", None),
        ("javascript", "/app/node_modules/@acme/parser/lib/parse.js", "packages/parser/lib/parse.js"),
        ("rust", "./src/engine.rs", "src/engine.rs"),
        ("rust", "/home/u/.cargo/registry/src/index-1a2b/widgets-1.2.0/src/engine.rs", "src/engine.rs"),
        ("rust", "/home/u/.cargo/registry/src/index-1a2b/other-1.2.0/src/engine.rs", None),
        ("go", "/go/pkg/mod/example.com/acme/widgets/v2@v2.1.0/server/handler.go", "server/handler.go"),
        ("go", "/go/pkg/mod/example.com/acme/other@v1.1.0/server/handler.go", None),
        ("ruby", "/var/lib/gems/3.1.0/gems/widgets-2.0.1/lib/widgets/client.rb", "lib/widgets/client.rb"),
    ],
)
def test_a_file(language, file, path):
    trace = Trace(language, None, (Frame("work", file, 3),))
    assert [own.path for own in own_frames(trace, TREE, "widgets")] == ([path] if path else [])


def test_a_java_file_is_placed_by_its_package():
    frames = (Frame("com.other.Pool.take", "Pool.java", 1), Frame("org.acme.Pool$Lease.close", "Pool.java", 2))
    (own,) = own_frames(Trace("java", None, frames), TREE, "widgets")
    assert (own.frame, own.path) == (frames[1], "core/src/main/java/org/acme/Pool.java")


def test_a_sure_frame_shows_where_the_checkout_is():
    frames = (Frame("load", "/srv/fork/utils.py", 1), Frame("run", "/srv/fork/widgets/core.py", 2))
    assert [own.path for own in own_frames(Trace("python", None, frames), TREE, "widgets")] == [
        "utils.py",
        "widgets/core.py",
    ]
