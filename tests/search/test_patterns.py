import random

from tracetriage.read.report import Environment
from tracetriage.search.digest import environment_facts
from tracetriage.search.issues.patterns import Pattern, ReportFacts, find_pattern


def report(number, *, problem=None, signature=None, author=None, os=None, **packages):
    facts = environment_facts(Environment(os=os, packages=packages))
    return ReportFacts(number, problem, signature, facts, author)


def ordinary(count=60):
    systems = ["Ubuntu 22.04.1", "Windows 11 (10.0.22621)", "macOS 14 (Sonoma)"]
    return [report(10 * n + 5, os=systems[n % 3], tensorflow=f"2.{n % 12}.0") for n in range(count)]


def pattern_of(group, others):
    return find_pattern(group[-1], [*others, *group])


def test_names_what_only_the_crash_reports_share_and_its_first_version():
    versions = ["2.12.1", "2.12.0", "2.12.1", "2.12.0", "2.12.1"]
    group = [report(100 * n + 1, signature="s", tensorflow=v, torch=f"{n}.0") for n, v in enumerate(versions)]
    assert pattern_of(group, ordinary()) == Pattern(5, "crash", ("tensorflow 2.12", "torch"), "tensorflow 2.12.0")


def test_falls_back_on_the_problem_and_names_a_system_without_its_versions():
    group = [report(n, problem="hang", signature=str(n), os=f"Alpine Linux 3.{n}") for n in (17, 18, 19)]
    assert pattern_of(group, ordinary()) == Pattern(3, "problem", ("Alpine Linux",), None)


def test_two_reports_are_no_pattern():
    assert pattern_of([report(n, signature="s", torch="2.0") for n in (1, 2)], ordinary()) is None


def test_one_persons_reports_count_once():
    authors = ["reporter", "reporter", "other", "other"]
    group = [report(n, signature="s", author=author, torch="2.0") for n, author in enumerate(authors, 1)]
    assert pattern_of(group, ordinary()) is None


def test_a_report_with_no_environment_is_neither_counted_nor_an_exception():
    group = [report(9, signature="s"), *(report(n, signature="s", torch="2.0") for n in (1, 2, 3))]
    assert pattern_of(group, ordinary()) == Pattern(3, "crash", ("torch",), None)


def test_what_other_reports_leave_unsaid_is_not_something_that_they_lack():
    group = [report(n, signature="s", os="Ubuntu 22.04") for n in (1, 2, 3)]
    assert pattern_of(group, [report(n, tensorflow="2.1") for n in range(10, 200)]) is None
    listed = {f"package{n}": "1.0" for n in range(20)}
    assert pattern_of([report(n, signature="s", **listed) for n in (1, 2, 3)], ordinary()) is None


def test_the_release_that_everybody_used_at_the_time_sets_nothing_apart():
    others = [report(2 * n, tensorflow=f"2.{n // 200}.0") for n in range(1, 4000)]
    group = [report(n, signature="s", tensorflow="2.3.0") for n in (1391, 1401, 1411)]
    assert pattern_of(group, others) is None


def test_reports_drawn_at_random_hardly_ever_make_a_pattern():
    chance = random.Random(1)

    def drawn(number, signature=None):
        return report(
            number,
            signature=signature,
            os=chance.choice(["Ubuntu 20.04", "Ubuntu 22.04", "Windows 10", "macOS 14"]),
            numpy=f"1.{chance.randrange(4)}",
            torch=f"2.{chance.randrange(6)}",
        )

    others = [drawn(n) for n in range(10, 130)]
    claims = [pattern_of([drawn(n, "s") for n in (1, 2, 3)], others) for _ in range(400)]
    assert sum(claim is not None for claim in claims) <= 8
