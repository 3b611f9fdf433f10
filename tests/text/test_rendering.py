import re
from html.parser import HTMLParser

import pytest

from tests.hostile import hostile_markup
from tracetriage.text.rendering import rendered

HOME = "https://github.example/acme/widgets"


def html(text):
    return re.sub(r' (?:target|rel|tabindex)="[^"]*"|\n', "", rendered(text, HOME))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("one\r\ntwo", "<p>one<br>two</p>"),
        ("```py\nif a < b: print('#1 @ann')\n```", "<pre><code>if a &lt; b: print('#1 @ann')</code></pre>"),
        ("| a |\n|--:|\n| ~~b~~ |", '<td align="right"><s>b</s></td>'),
        ("<details><summary>Log</summary>\n\n```\nx\n```\n</details>", "<details><summary>Log</summary><pre><code>x"),
        ("- [x] searched\n- [ ] read", "<li>☑ searched</li><li>☐ read</li>"),
        ("> [!WARNING]\n> Hot", "<p><strong>Warning</strong><br>Hot"),
        ("Thanks :tada: at 10:30:15", "Thanks 🎉 at 10:30:15"),
        ("As in #12.", f'<a href="{HOME}/issues/12">#12</a>.'),
        ("(acme/gadgets#3)", '<a href="https://github.example/acme/gadgets/issues/3">acme/gadgets#3</a>'),
        ("cc @ann-b", '<a href="https://github.example/ann-b">@ann-b</a>'),
        ("setup.py, C#7, `#1`, @scope/name", "<p>setup.py, C#7, <code>#1</code>, @scope/name</p>"),
        ("See https://example.org/a#1.", '<a href="https://example.org/a#1">https://example.org/a#1</a>.'),
        ("[#1](../wiki)", f'<p><a href="{HOME}/wiki">#1</a></p>'),
        (
            "![a & b](https://example.org/a.png?x&y)",
            '<a class="image" href="https://example.org/a.png?x&amp;y">a &amp; b</a>',
        ),
        (
            "<IMG width=9 SRC='https://example.org/a.png' />",
            '<a class="image" href="https://example.org/a.png">Image</a>',
        ),
        ("<video src=https://example.org/a.mp4></video>", 'href="https://example.org/a.mp4">Video</a>'),
        ("<!-- the form's hint -->\nShown", "<p>Shown</p>"),
    ],
)
def test_markdown_looks_as_on_github(text, expected):
    assert expected in html(text)


@pytest.mark.parametrize("text", hostile_markup("https://example.org"))
def test_hostile_markup_keeps_no_active_tag_attribute_or_address(text):
    tags, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.feed(rendered(text, HOME))
    for tag, attributes in tags:
        assert tag in ("p", "a", "div", "details", "summary", "br", "table", "tbody", "tr", "td")
        assert attributes.keys() <= {"href", "class", "rel", "target", "open"}
        assert attributes.get("class", "") in ("", "image")
        assert attributes.get("href", "https://").startswith("https://")


@pytest.mark.parametrize(
    "text",
    [
        f"[a]: https://example.org/{'x' * 30_000}\n\n{'[a] ' * 100}",
        f"<p><a href=https://example.org/{'x' * 1900}>{'<p>x' * 1000}",
        f"<p><a href=https://example.org/{'x' * 30_000}>{'<p>x' * 1000}",
        f"<p>{''.join(f'<b id={each}>' for each in range(300))}{'<p>x' * 400}",
    ],
    ids=["references", "a link", "a long link", "formatting"],
)
def test_a_short_text_cannot_swell(text):
    assert len(rendered(text, HOME)) < 100_000 and "x" in html(text)
