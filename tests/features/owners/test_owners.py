import pytest

from tracetriage.config import parse_config
from tracetriage.domain.issue import Issue, Repository
from tracetriage.domain.project import Project
from tracetriage.features.owners.feature import find_owners
from tracetriage.problems.catalog import shipped_catalog
from tracetriage.problems.problem import ProblemMatch
from tracetriage.search.issues.matching import Duplicate

PERSONAL = Repository(1, "maintainer/widgets", owner_is_person=True)


def owners(paths=(), codeowners="", config="", repository=None, problems=(), duplicates=()):
    project = Project(repository, parse_config(config), codeowners=codeowners)
    found = find_owners(project, problems, duplicates, paths)
    return [owner.handle for owner in found]


@pytest.mark.parametrize(
    ("codeowners", "path", "expected"),
    [
        ("* @all\n*.py @python @acme/team", "a/b.py", ["python", "acme/team"]),
        ("*.py @python\n* @all", "a/b.py", ["all"]),
        ("* @all\n/a/", "a/b.py", []),
        ("* @all\n/a/ someone@example.com", "a/b.py", []),
        ("docs/* @docs", "docs/a.py", ["docs"]),
        ("docs/* @docs", "docs/deep/a.py", []),
        ("apps/ @apps", "x/apps/y/a.py", ["apps"]),
        ("/apps/ @apps", "x/apps/a.py", []),
        ("**/logs @logs", "x/y/logs/a.py", ["logs"]),
        ("a/**/b.py @deep", "a/b.py", ["deep"]),
        ("Apps/ @apps", "apps/a.py", []),
        ("*.py @python # ask @former first", "a.py", ["python"]),
        ("* @all\n!a.py @negated", "a.py", ["all"]),
        ("* @all\n[ab].py @range\n[open @bracket", "a.py", ["all"]),
        ("* @all\n\\#a.py @hash", "#a.py", ["all"]),
        ("* @all\n*.py no-at-sign", "a.py", ["all"]),
        ("* @all\n*.py @x](link)", "a.py", ["all"]),
        ("my\\ folder/ @spaced", "my folder/a.py", ["spaced"]),
        ("données/ @accented", "données/a.py", ["accented"]),
        ("\ufeff*.py\t@python\r\n\r\n", "a.py", ["python"]),
        ("*.py\xa0@python", "a.py", ["python"]),
        ("*a" * 40 + "*b*c @stars", "c" + "a" * 200 + "b", []),
    ],
)
def test_codeowners_as_github_reads_it(codeowners, path, expected):
    assert owners([path], codeowners) == expected


def test_the_innermost_file_with_an_owner_decides():
    assert owners(["new/a.py", "io/b.py", "cli/c.py"], "io/ @io\ncli/ @cli") == ["io"]


def test_each_source_gives_way_to_the_one_before():
    duplicates = (Duplicate(Issue("Older", number=4, assignees=("assignee",)), 0.9, "likely", ()),)
    known = {"repository": PERSONAL}
    assert owners(**known) == ["maintainer"]
    known["duplicates"] = duplicates
    assert owners(**known) == ["assignee"]
    known |= {"paths": ["a.py"], "codeowners": "* @code-owner"}
    assert owners(**known) == ["code-owner"]
    assert owners(**known, config="ping: {default: triager}") == ["triager"]
    assert owners(**known, config="ping: {default: analyzer, paths: {'*.py': python}}") == ["python"]
    assert owners(**known, config="ping: {default: []}") == []


def test_rules_add_up_and_name_each_person_once():
    hang = ProblemMatch(shipped_catalog().problems["hang"], 0.9, "hangs")
    config = "ping: {problems: {hang: [a, B]}, paths: {io/: [b, c]}}"
    assert owners(["io/x.py"], config=config, problems=(hang,)) == ["a", "B", "c"]


def test_nobody_for_an_organisation_or_a_merely_related_issue():
    related = (Duplicate(Issue("Older", number=4, assignees=("assignee",)), 0.3, "related", ()),)
    assert owners(repository=Repository(1, "acme/widgets"), duplicates=related) == []
