"""What the catalog says about reports that are not among its training examples.

Many are worded to confuse, and a learned model misses some: the tests bound how many.
"""

import pytest

from tracetriage.problems.catalog import shipped_catalog
from tracetriage.read import read_report


def stated(title, *texts):
    return [match.problem.id for match in shipped_catalog().recognise(read_report(title, *texts))]


REPORTED = [
    # in the title alone
    ("cuda-oom", "torch.OutOfMemoryError on a 3060", "Any tips?"),
    ("cuda-oom", "Can't train due to CUDA out of memory", ""),
    ("static-tls", "libgomp-d22c30c5.so.1: cannot allocate memory in static TLS block", ""),
    ("glibcxx-missing", "GLIBCXX_3.4.30 not found", ""),
    ("duplicate-openmp", "OMP Error 15", ""),
    ("undefined-symbol", "undefined symbol: _ZN2at4_ops5zeros4call", "torch 2.3"),
    ("native-segfault", "exit code 139 on alpine", ""),
    ("cuda-driver-mismatch", "cudaErrorInsufficientDriver", ""),
    ("library-not-found", "libGL.so.1: cannot open shared object file", ""),
    ("nccl-timeout", "Some NCCL operations have failed or timed out", ""),
    ("cuda-oom", "OOM when allocating tensor with shape[32,64,224,224]", "I use the default config."),
    ("numpy-abi", "RuntimeWarning: numpy.dtype size changed, may indicate binary incompatibility", "Printed at import."),
    # in prose alone
    ("hang", "Migration does nothing", "It connects and prints 'applying 0042'. Then no further output, for hours. Ctrl-C doesn't stop it."),
    ("hang", "Second epoch never starts", "The bar reaches 100% and the run just sits there with the GPU at 0%."),
    ("hang", "CLI gets stuck when stdin is closed", "No exception."),
    ("hang", "Problem with large vaults", "When I open mine the app freezes and I need to end it in the task manager."),
    ("hang", "DDP problem", "With 4 GPUs training hangs at the end of epoch 1. NCCL INFO Connected all rings"),
    ("hang", "Consumer", "After a rebalance two threads deadlock. Neither ever continues."),
    ("hang", "await client.close() does not return", "The event loop is idle and the script never exits."),
    ("hang", "Website", "Clicking Save makes the tab freeze. Chrome then offers to kill the page."),
    ("hang", "Worker is alive but does no work", "After some hours it stops picking up jobs. No errors, 0% CPU, and only a restart helps."),
    ("hang", "Not a crash, a hang", "The process stays."),
    ("hang", "Why does training hang?", "It doesn't crash, it just hangs."),
    ("hang", "Install never ends", "It has shown 'Resolving' since this morning."),
    ("hang", "Evaluation", "Halfway through, the job appears to be stuck."),
    ("hang", "After the last checkpoint", "Nothing else is shown and the script doesn't exit."),
    ("cuda-oom", "Large pictures", "I get an OOM although the GPU should have room."),
    ("native-segfault", "Crash with empty list", "python dies with a segfault, no traceback."),
    ("native-segfault", "Crash", "It doesn't hang any more, now it segfaults."),
    ("cuda-oom", "SDXL on 6GB", "I always run out of VRAM at the decode step."),
    ("cuda-oom", "OOM with batch size 1", "RTX 3090, 24 GB. It dies in the first forward pass."),
    ("cuda-fork", "Celery", "CUDA can't be re-initialized in the forked subprocess, it says."),
    ("dataloader-worker-killed", "Docker", "The DataLoader workers are killed with a bus error after a few batches."),
    ("duplicate-openmp", "Crash on macOS", "It only works with KMP_DUPLICATE_LIB_OK=TRUE."),
    ("random-device", "Import order", "If I import tensorflow first, import torch hangs forever. TF 2.12."),
    ("random-device", "Script never starts", "```python\nimport tensorflow as tf\nimport torch\nprint('hi')\n```\nThis hangs. With the imports swapped it prints."),
    ("illegal-instruction", "Won't start on my Core 2 Duo", "All I get is `Illegal instruction`."),
    # in other languages
    ("hang", "Обучение останавливается", "На второй эпохе процесс зависает, ошибок нет."),
    ("hang", "推理没有结果", "运行到加载模型就一直卡着不动，也不报错"),
    ("hang", "Fehler", "Der Import bleibt bei 40 % hängen."),
    ("hang", "Error al guardar", "La ventana se congela y hay que matar el proceso."),
    ("hang", "学習が止まる", "途中で固まってしまい、エラーも出ません。"),
    ("native-segfault", "Plantage", "Au lancement : Erreur de segmentation (core dumped)"),
    ("cuda-oom", "微调失败", "24G 的卡提示显存不够，怎么办"),
    ("cuda-illegal-memory", "エラー", "学習中にCUDA error: an illegal memory access was encounteredが出ます"),
    # a cause beats its symptom, and what it brings about
    ("random-device", "Segfault at start", "SIGSEGV\n#0 0x7f in std::random_device::_M_getval() ()\n#1 0x55 in main ()"),
    ("random-device", "SIGILL", "Program received signal SIGILL, Illegal instruction.\n#0 0x7f in (anonymous namespace)::__x86_rdrand() ()"),
    ("nccl-timeout", "Training hangs", "After 30 min: Watchdog caught collective operation timeout"),
    ("dataloader-worker-killed", "Segfault", "DataLoader worker (pid 7) is killed by signal: Segmentation fault."),
    ("cuda-device-assert", "cuDNN error", "block: [1,0,0], thread: [2,0,0] Assertion `t >= 0 && t < n_classes` failed.\ncuDNN error: CUDNN_STATUS_INTERNAL_ERROR"),
    ("cuda-oom", "CUDNN_STATUS_ALLOC_FAILED", "CUDA out of memory. Tried to allocate 2 GiB\ncuDNN error: CUDNN_STATUS_ALLOC_FAILED"),
    ("cuda-illegal-memory", "NCCL watchdog crash", "Process group watchdog thread terminated with exception: CUDA error: an illegal memory access was encountered\nSome NCCL operations have failed or timed out."),
    ("glibcxx-missing", "Import", "OSError: libx.so: cannot open shared object file\nlibstdc++.so.6: version `GLIBCXX_3.4.29' not found"),
    # the new error, not the mended one
    ("cuda-device-assert", "Next error", "I had CUDA out of memory and fixed it with a smaller batch. Now: CUDA error: device-side assert triggered"),
    ("protobuf-descriptors", "Still can't import", "The `DLL load failed` error went away after installing the redistributable, but now I get\nTypeError: Descriptors cannot be created directly."),
    ("native-segfault", "Crash", "This is not CUDA out of memory. I get Segmentation fault (core dumped)."),
    # a sign that is the sentence's own verb
    ("cuda-driver-mismatch", "Cluster", "On the old nodes the CUDA driver version is insufficient for CUDA runtime version."),
    # a modal verb or a condition that doesn't reach the sign
    ("hang", "v5 regression", "v4 could read this file, v5 hangs on it."),
    ("hang", "Shutdown", "When the queue is empty it hangs."),
    ("hang", "Upgrade", "Could you take a look, the migration has been hanging since noon."),
    ("hang", "Blocco", "Non so perché, il programma si blocca all'avvio."),
    # doubts that are none
    ("native-segfault", "When the list is empty, pop should raise an error", "Segmentation fault (core dumped)"),
    ("native-segfault", "Stack trace for a segfault in the parser", "It comes with any empty file."),
    ("hang", "Sync hangs", "It happens every time on my laptop. A timeout would be useful too."),
    ("nccl-timeout", "Job dies", "ProcessGroupNCCL's watchdog got stuck for 480 seconds without making progress"),
    ("illegal-instruction", "Release binary on an old Atom", "Illegal instruction (core dumped). With cargo install it runs."),
    ("cuda-oom", "How to avoid CUDA out of memory?", "It comes at step 3."),
    ("native-segfault", "Fails", "It does not start. Segmentation fault"),
    ("cudnn-error", "Bug", "- [x] I read the FAQ\n- [ ] I tried nightly\n\ncuDNN error: CUDNN_STATUS_NOT_INITIALIZED"),
    ("cuda-oom", "Fails", "CUDA out of memory. Tried to allocate 1 GiB\nI thought I had fixed it with a smaller batch, but now it happens again."),
    ("native-segfault", "Allow list with an empty entry segfaults", "Every time."),
    ("cuda-no-kernel-image", "Add support for the RTX 5090", "RuntimeError: CUDA error: no kernel image is available for execution on the device"),
    ("native-segfault", "Retry after disconnect", "The client then dies:\nSegmentation fault (core dumped)"),
    ("native-segfault", "Typo in config makes the server segfault", "It should be an error."),
    ("hang", "Possible deadlock", "Twice a week the process stops and never continues."),
    ("numpy-abi", "Import fails", "_ARRAY_API not found\nI fixed it by pinning numpy<2 for now. Please rebuild the wheels."),
]  # fmt: skip

NOT_REPORTED = [
    # denials
    ("Wrong sums", "No segfault, no hang, just a wrong number."),
    ("NaN loss", "There's no CUDA error: device-side assert triggered this time, only NaN."),
    ("Slow", "It isn't frozen, merely very slow."),
    ("Killed", "The process is killed (137). It's not a GPU out of memory, the card is half empty."),
    ("Slow epoch", "It looks stuck, but it is still advancing: one step a minute."),
    ("Exit", "Did it hang? No. It exits with a usage message."),
    ("Crash", "The app neither hangs nor segfaults, it throws a NullPointerException."),
    # requests
    ("Support resuming after CUDA OOM", "It would be great if the trainer could resume."),
    ("feat: watchdog for stuck workers", "Restart a worker that hangs."),
    ("Expose the NCCL timeout", ""),
    ("Troubleshooting page", "Could you add a section about `Illegal instruction (core dumped)`? People keep asking."),
    ("Ship a handler that prints a stack on SIGSEGV", "That would make reports more useful."),
    ("Timeout for plugins", "I'd like a setting that ends a plugin when it hangs."),
    ("支持超时设置", "希望增加一个超时选项，避免任务卡死。"),
    ("Refactor CUDA OOM handling", "The retry code is in three places."),
    ("Null name in the C API", "It might segfault. I haven't seen it happen."),
    ("If a test triggers a CUDA assert, the runner should stop", "The rest fail with `CUDA error: device-side assert triggered`."),
    ("[cli] Optionally dump registers on SIGSEGV", "Off by default."),
    ("Backtraces for segfaults", "A debugger is not always at hand."),
    ("Deadlocks aren't logged", "The monitor sees them and says nothing."),
    ("Signals", "Catching SIGSEGV might be useful for bug reports."),
    ("Improved message for a device-side assert", "`CUDA error: device-side assert triggered` says too little."),
    ("Is 8 GB enough?", "Or will I run out of GPU memory?"),
    # only named
    ("Metrics for failed jobs", "One label for CUDA OOM is enough."),
    ("Memory estimate", "Finding out through CUDA out of memory an hour in is painful."),
    ("Lock-free queue", "Replacing the mutex rules out deadlocks by construction."),
    ("Per-test time limit", "It keeps a hanging test from eating the budget."),
    # supposed
    ("Crash-only design", "Suppose a worker segfaults in the middle of a write. Is the journal still valid?"),
    ("Preflight check", "The installer ought to spare us the CUDA driver version is insufficient for CUDA runtime version message."),
    ("Neustart", "Es wäre schön, wenn der Dienst nach einem Speicherzugriffsfehler neu startet."),
    ("自动降低 batch", "建议在显存不足时自动减小 batch size。"),
    # stuck, but no program
    ("Dropdown is stuck open", "Clicking outside does not close it."),
    ("Avatar animation", "The GIF is frozen on its first frame in the sidebar."),
    ("Stuck with the OAuth setup", "Which redirect address do I enter?"),
    # denials in other languages
    ("Wolno", "Program się nie zawiesza, tylko działa wolno."),
    ("Lenteur", "Ça ne se bloque jamais, c'est juste lent."),
    ("Va lento", "No se cuelga ni se congela."),
    ("Langsam", "Das Programm hängt sich nicht auf, es dauert nur."),
    ("遅い", "フリーズではなく、ただ遅いです。"),
    # a real error line, in a report about something else
    ("TypeError in the tokenizer", "12:00:01 E alloc.cc:9] CUDA error: out of memory\n12:00:02 retried\nTypeError: expected str"),
    ("Broken link in the install page", "The entry for\nImportError: DLL load failed\nleads nowhere."),
    ("Log viewer colours are wrong", "This line is shown in green:\n```\nSegmentation fault (core dumped)\n```"),
    # a deliberate trap
    ("Closure crashes", "```\nfn main() { f() }\n```\nIllegal instruction (core dumped)"),
    ("Crash in ListView.swift", "Reason: SIGILL"),
    # templates and boilerplate
    ("Icon is blurry", "### Type\n- [ ] Segmentation fault\n- [ ] Hangs\n- [X] Cosmetic"),
    ("Icon is blurry", "Type: [ ] crash (segfault) [ ] hang [x] other"),
    ("Icon is blurry", "If the app hangs or you see a segmentation fault, attach a backtrace.\n\nThe icon is blurry at 200%."),
    ("Icon is blurry", "### Does the app freeze or segfault?\n\nNo\n\n### What happened?\n\nIt is blurry."),
    ("Unknown error", "CUDA error: unknown error\nCompile with TORCH_USE_CUDA_DSA to enable device-\nside assertions."),
    ("Unknown error", "CUDA error: misaligned address Compile with `TORCH_USE_CUDA_DSA` to enable device-side assertions."),
    ("Fork warning", "The current process just got forked. Disabling parallelism to avoid deadlocks..."),
    ("Warning", "RuntimeWarning: os.fork() was called. JAX is multithreaded, so this will likely lead to a deadlock."),
    # harmless warnings
    ("Accuracy is low", "Could not load dynamic library 'libnvinfer.so.7'; dlerror: libnvinfer.so.7: cannot open shared object file: No such file or directory"),
    ("Accuracy is low", "Allocator (GPU_0_bfc) ran out of memory trying to allocate 2GiB with freed_by_count=0. The caller indicates that this is not a failure"),
    ("KeyError", "UserWarning: Failed to load image Python extension: image.so: undefined symbol: _ZN3c1017RegisterOperatorsD1Ev\nKeyError: 'a'"),
    ("KeyError: 'label'", "UserWarning: CUDA initialization: The NVIDIA driver on your system is too old (found version 10010).\nI run on the CPU anyway.\nKeyError: 'label'"),
    # mended already
    ("FileNotFoundError", "First I got `undefined symbol: _ZN2at5emptyE` on import, rebuilding solved that. Now it can't find config.yaml."),
    ("Bad output", "The segfault from my last issue is fixed, thanks! However, the picture is upside down."),
    ("ValueError in eval", "Earlier it crashed with CUDA out of memory, so I lowered the batch size. Now I get ValueError: empty list."),
    ("TypeError", "After pinning protobuf the \"Descriptors cannot not be created directly\" error no longer appears. The remaining problem is a TypeError."),
    # the same words, another thing
    ("Freeze the encoder", "How can I keep it frozen for two epochs?"),
    ("Need help", "I'm completely stuck, pip says no matching distribution."),
    ("Validation loss stuck at 2.3", "It never improves."),
    ("App is frozen with PyInstaller and misses a data file", "The frozen app raises FileNotFoundError."),
    ("Host OOM", "DefaultCPUAllocator: not enough memory: you tried to allocate 8 GB. My GPU is idle."),
    ("OOM", "OOM when allocating tensor with shape[9] and type float on /job:localhost/replica:0/task:0/device:CPU:0 by allocator cpu"),
    ("Link error", "wasm-ld: error: main.o: undefined symbol: foo"),
    ("Kernel", "CUDA error: an illegal instruction was encountered"),
    ("Emulator: illegal instruction on valid opcode", "My RISC-V emulator traps on c.addi, which the spec allows."),
    ("NCCL error", "NCCL error: unhandled system error. Set timeout=60 in the launcher, no change."),
    ("Illegal instruction on an H100", "CUDA error: an illegal instruction was encountered"),
    ("Out of memory", "On my RTX 3060 machine:\nDefaultCPUAllocator: not enough memory"),
    ("Panic", "panic: runtime error: invalid memory address or nil pointer dereference\n[signal SIGSEGV: segmentation violation]"),
    ("Bus error", "Bus error (core dumped)"),
    ("Init", "CUDA error: initialization error. I use my fork of the repository."),
]  # fmt: skip


def test_reported_problems_are_stated():
    missed = [(title, body) for problem, title, body in REPORTED if stated(title, body) != [problem]]
    # A wrong finding costs more than a missed one, so the model is allowed more misses.
    assert len(missed) <= 0.12 * len(REPORTED), missed


def test_look_alikes_are_not():
    wrong = [(title, body) for title, body in NOT_REPORTED if stated(title, body)]
    assert len(wrong) <= 0.1 * len(NOT_REPORTED), wrong


def test_a_rocm_build_that_prints_cudas_message_gets_no_cuda_advice():
    message = "PyTorch no longer supports this GPU because it is too old."
    assert stated("Old card", message, "ROCM used to build PyTorch: N/A") == ["cuda-no-kernel-image"]
    assert stated("Old card", message, "ROCm: 5.7") == []


@pytest.mark.parametrize(
    "form",
    [
        "### Kind\n\n- [ ] The app hangs\n- [ ] Segmentation fault (core dumped)\n- [x] Other",
        "### Kind\n\nCrash, hang or wrong result",
        "Kind: crash / freeze / other",
        "Kind (crash, segfault, hang): other",
        "### The app hangs when\n\n_No response_\n\n### Segmentation fault log\n\n_No response_",
        "**The program hangs at this step:**\n\nN/A",
        "<!-- The app hangs? Segmentation fault (core dumped)? Tell us.",
        "The app hangs: no\nSegmentation fault: no",
        "| The app hangs | no |",
        "When the app hangs, please attach a thread dump.",
        "See https://example.com/questions/1/segmentation-fault-on-start",
    ],
)
def test_words_that_the_reporter_did_not_say_are_no_finding(form):
    assert stated("Problem with the export", f"The last column is absent.\n\n{form}") == []


@pytest.mark.parametrize(
    ("problem", "body"),
    [
        ("hang", "### What happened?\n\nThe app hangs when I click Export.\n\n### Does it crash?\n\nNo"),
        ("hang", "- [x] Hang / freeze\n- [ ] Crash\n\nAfter I open a project the app stops responding."),
        ("native-segfault", "<!-- Paste the log here\nSegmentation fault (core dumped)"),
        ("native-segfault", "### Segmentation fault (core dumped)"),
        ("library-not-found", "## ImportError: DLL load failed while importing acme"),
        ("illegal-instruction", "**Illegal instruction (core dumped)**"),
    ],
)
def test_the_reporters_own_words_in_a_form_count(problem, body):
    assert stated("Problem with the export", body) == [problem]


LONG = "The export is set up as in the manual, with one source folder and the default theme. " * 6


@pytest.mark.parametrize(
    ("problem", "title", "body", "against"),
    [
        ("native-segfault", "Indexer segfaults on start", "Every time.", "thread 'main' panicked at src/db.rs:4:9:"),
        ("native-segfault", "Segfault in the viewer", "Every time.", "terminate called after throwing an instance of 'E'"),
        ("hang", "Export problem", f"The app hangs forever when I click Export. {LONG}", "TypeError: page is undefined"),
        ("hang", "Export problem", "The app hangs on big files.", "I have not seen it myself."),
    ],
)  # fmt: skip
def test_the_rest_of_the_report_can_speak_against_a_described_symptom(problem, title, body, against):
    assert stated(title, body) == [problem]
    assert stated(title, f"{body}\n{against}") == []


def test_a_printed_segfault_stands_beside_another_failure():
    body = "thread 'io' panicked at src/db.rs:4:9:\nSegmentation fault (core dumped)"
    assert stated("Indexer dies", body) == ["native-segfault"]


def test_a_format_error_needs_a_sign_of_another_processor():
    message = "zsh: exec format error: ./packer"
    assert stated("Cannot start it", f"{message}\nPlatform: aarch64") == []
    assert stated("Cannot start it", f"{message}\nI took the amd64 archive, and this machine is aarch64.") == [
        "wrong-architecture"
    ]
