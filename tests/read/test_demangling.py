from concurrent.futures import ThreadPoolExecutor

import pytest

from tracetriage.read import read_report

TAKE = "_ZN4till6Drawer4takeEv"
COSTLY = {
    "templates that never close": "_Z1f" + "SaI" * 28 + "i",
    "references that multiply": "?f@@YAXP6AXHH@Z" + "".join(f"P6AX{str(n) * 40}@Z" for n in range(9)) + "@Z",
}


def functions_in(*symbols):
    lines = [f"    @     0x7f11b01d2e4{index % 10} {symbol}" for index, symbol in enumerate(symbols)]
    (trace,) = read_report("Crash", "\n".join(["*** SIGSEGV (@0x0) received ***", *lines])).traces
    return [frame.function for frame in trace.frames]


@pytest.mark.parametrize("kind", COSTLY)
def test_a_costly_symbol_spoils_only_the_rest_of_its_report(kind, caplog):
    first, *_, last = functions_in(TAKE, *[COSTLY[kind]] * 50, TAKE)
    assert (first, last) == ("till::Drawer::take", TAKE)
    assert caplog.text.count("went over its limits") == 1
    assert functions_in(TAKE, "main") == ["till::Drawer::take", "main"]


def test_a_symbol_that_cannot_be_read_costs_no_other():
    assert functions_in("_ZN4till99é", TAKE) == ["_ZN4till99é", "till::Drawer::take"]


def test_reports_read_side_by_side_keep_their_own_symbols():
    names = [f"step{number}" for number in range(6)]
    with ThreadPoolExecutor(6) as threads:
        found = threads.map(lambda name: set(functions_in(*[f"_ZN4till5{name}Ev"] * 100)), names)
    assert list(found) == [{f"till::{name}"} for name in names]
