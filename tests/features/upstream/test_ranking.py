from tracetriage.domain.issue import Issue
from tracetriage.domain.lookup import SearchResult
from tracetriage.domain.reason import Reason
from tracetriage.features.upstream.ranking import UpstreamLink, rank_results
from tracetriage.read import read_report

RARE = "RuntimeError: stride table 7 was freed before its last use"
STOCK = "IndexError: list index out of range"


def traceback(error, *functions, home="/venv"):
    frames = "".join(f'  File "{home}/site-packages/inkwell/core.py", line 5, in {name}\n' for name in functions)
    return f"```\nTraceback (most recent call last):\n{frames}{error}\n```"


def result(number, title, body, repository="acme/inkwell", state="open"):
    url = f"https://example.com/{repository}/issues/{number}"
    return SearchResult(repository, url, Issue(title, body, number=number, state=state))


def links(body, results):
    issue = Issue("Export stops halfway", body, number=1)
    return rank_results(issue, read_report(issue.title, body), results)


def test_links_the_same_fault_with_its_state_and_evidence():
    theirs = traceback(RARE.replace("7", "12"), "convolve", "plan_strides", home="/opt")
    same = result(40, "Use after free in the planner", theirs, state="closed")
    other = result(41, "Export is slow", "The stride table is rebuilt at each use.")
    reasons = (Reason("same error", (RARE,)), Reason("same innermost frames", ("plan_strides", "convolve")))
    assert links(traceback(RARE, "export", "convolve", "plan_strides"), [other, same, same]) == (
        UpstreamLink(same.url, same.issue.title, "closed", reasons),
    )


def test_a_rare_message_in_a_title_is_enough():
    assert links(traceback(RARE, "plan_strides"), [result(2, "Stride table 3 was freed before its last use", "")])


def test_a_stock_message_needs_the_same_frames():
    ours = traceback(STOCK, "convolve", "plan_strides")
    elsewhere = result(2, "Fonts fail to load", traceback(STOCK, "load_font", "read_glyph"))
    no_trace = result(3, "Empty palette", f"Picking a colour gives {STOCK}")
    same = result(4, "Planner fails for rank 0", traceback(STOCK, "convolve", "plan_strides", home="/opt"))
    assert [link.url for link in links(ours, [elsewhere, no_trace, same])] == [same.url]


def test_a_message_that_many_issues_share_is_not_enough():
    topics = ["fonts", "tables", "images", "margins", "colours", "footnotes", "links", "charts", "headers"]
    crowd = [result(n, f"Trouble with {topic}", f"Our {topic} vanish.\n{RARE}") for n, topic in enumerate(topics, 2)]
    assert links(traceback(RARE, "plan_strides"), crowd) == ()


def test_three_links_at_most_even_where_trackers_share_numbers():
    results = [result(5, "Planner crash", traceback(RARE, "plan_strides"), f"acme/{name}") for name in "abcd"]
    assert len({link.url for link in links(traceback(RARE, "plan_strides"), results)}) == 3


def test_nothing_without_an_error_or_results():
    assert links("It hangs.", [result(2, "It hangs", "It hangs.")]) == ()
    assert links(traceback(RARE, "plan_strides"), []) == ()
