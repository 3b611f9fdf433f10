"""Invented reports, as (title, body), for the service's tests and the demo."""

RANDOM_DEVICE = (
    "Export script aborts on import",
    """Since this week `python export.py` dies before it prints anything. It imports tensorflow and then torch.

```
terminate called after throwing an instance of 'std::runtime_error'
  what():  random_device could not be read
Aborted (core dumped)
```

Ubuntu 22.04, Python 3.10, tensorflow 2.12.0, torch 2.0.1""",
)

DEVICE_ASSERT = (
    "Crash in the first epoch with my own vocabulary",
    """Training on the sample corpus works. With my own it stops after a few batches:

```
/opt/torch/extra/cutorch/lib/THC/THCTensorIndex.cu:275: void indexSelectSmallIndex(): block: [3,0,0], thread: [31,0,0] Assertion `srcIndex < srcSelectDimSize` failed.
/opt/torch/install/bin/luajit: cuda runtime error (59) : device-side assert triggered at /opt/torch/extra/cutorch/lib/THC/generic/THCTensorCopy.c:18
stack traceback:
	[C]: in function 'copy'
	layers/TokenTable.lua:52: in function 'lookup'
	model/Tagger.lua:117: in function 'step'
	fit.lua:88: in main chunk
	[C]: at 0x00406670
```""",
)

DEVICE_ASSERT_REWORDED = (
    "GPU error as soon as I switch to a bigger word list",
    """I rebuilt the dictionary from my data and now fit.lua gives up straight away. CUDA 8.0, GTX 1080.

/home/user/torch/extra/cutorch/lib/THC/THCTensorIndex.cu:275: void indexSelectSmallIndex(): block: [9,0,0], thread: [2,0,0] Assertion `srcIndex < srcSelectDimSize` failed. /home/user/torch/install/bin/luajit: cuda runtime error (59) : device-side assert triggered at /home/user/torch/extra/cutorch/lib/THC/generic/THCTensorCopy.c:18 stack traceback: [C]: in function 'copy' layers/TokenTable.lua:54: in function 'lookup' model/Tagger.lua:120: in function 'step' fit.lua:91: in main chunk [C]: at 0x00405d50""",
)

SEGFAULT = (
    "Decoder crashes after the second checkpoint",
    """```
*** Aborted at 1700000000 (unix time) try "date -d @1700000000" if you are using GNU date ***
PC: @                0x0 (unknown)
*** SIGSEGV (@0x18) received by PID 4242 (TID 0x7f10aa7fc700) from PID 24; stack trace: ***
    @     0x7f11c2a3b980 (unknown)
    @     0x7f11b01d2e41 _ZN7widgets4Beam5PruneEv
    @     0x7f11b01d4a07 widgets::Decoder::Advance()
    @     0x7f11b01d51f3 widgets::Decoder::Run()
    @     0x7f11c2a306db start_thread
Segmentation fault (core dumped)
```""",
)

HANG = (
    "Training freezes at a random step",
    "After some minutes the log stops and the process hangs forever. The CPU is idle and Ctrl+C does nothing. "
    "It is a different step each time. Debian 12, Python 3.11.",
)

KEY_ERROR = (
    "Can't load a saved project",
    """Opening a project that I saved last week fails:

```
Traceback (most recent call last):
  File "/home/user/widgets/app/main.py", line 31, in open_project
    project = load_project(path)
  File "/home/user/widgets/app/storage.py", line 74, in load_project
    return upgrade_layout(document)
  File "/home/user/widgets/app/storage.py", line 58, in upgrade_layout
    columns = document["grid_columns"]
KeyError: 'grid_columns'
```""",
)

KEY_ERROR_REWORDED = (
    "Old files no longer open",
    r"""Everything from before the update is unreadable for me on Windows 11.

Traceback (most recent call last):
  File "C:\work\widgets\app\main.py", line 33, in open_project
    project = load_project(path)
  File "C:\work\widgets\app\storage.py", line 76, in load_project
    return upgrade_layout(document)
  File "C:\work\widgets\app\storage.py", line 60, in upgrade_layout
    columns = document["grid_columns"]
KeyError: 'grid_columns'""",
)

TYPO = ("Typo in the README", 'The second paragraph says "recieve". It should be "receive".')

CONFIG = ".github/tracetriage.yml"
PING_ON_CALL = {CONFIG: "ping:\n  default: on-call\n"}


def export_crash(version: str | None = None) -> tuple[str, str]:
    """One crash, as reported on a version of the product or with none."""
    return (
        "Export to PDF crashes on an empty page",
        f"""{f"widgets version: {version}" if version else "It stops half way."}

```
Traceback (most recent call last):
  File "/venv/lib/site-packages/widgets/export/pdf.py", line 40, in export_pdf
    pages = paginate(board)
  File "/venv/lib/site-packages/widgets/export/pages.py", line 92, in paginate
    height = tallest_widget(row)
  File "/venv/lib/site-packages/widgets/export/pages.py", line 17, in tallest_widget
    return max(widget.height for widget in row)
ValueError: max() arg is an empty sequence
```""",
    )


# One fault in other words, which only a reader can tell from a look-alike.
LOST_EVENTS = (
    "Calendar sync drops recurring events after a timezone change",
    "I flew to Lisbon, and my weekly meetings vanished from the calendar after the next sync. Single events stayed.",
)
LOST_EVENTS_REWORDED = (
    "Repeating appointments disappear when I travel",
    "Whenever my laptop switches timezone, the calendar loses its recurring appointments during sync.",
)
LOST_EVENTS_ANSWER = (
    "Thanks for the report! Recurring events are not stored with a zone. Turn on `pin_timezone` to keep them."
)
