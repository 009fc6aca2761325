import pytest

from app.ui.chat.markdown import Code, Prose, draft_html, split_reply


def html_of(markdown):
    return "".join(piece.html for piece in split_reply(markdown) if isinstance(piece, Prose))


def test_code_is_set_apart_from_prose():
    assert split_reply("Run **this**:\n```sh -x\necho '<b>'\n```\nDone.") == [
        Prose("<p>Run <strong>this</strong>:</p>"),
        Code("echo '<b>'", "sh"),
        Prose("<p>Done.</p>"),
    ]


def test_a_list_goes_on_counting_after_code():
    pieces = split_reply("1. One\n2. Two\n   ```\n   code\n   ```\n3. Three")
    assert pieces[1] == Code("code", "")
    assert pieces[2].html.startswith('<ol start="3">')


def test_html_stays_text():
    assert html_of('<img src="x.png"> <b>hi</b>').count("<") == len(["<p>", "</p>"])


@pytest.mark.parametrize(
    "markdown", ["![a](https://example.org/a.png)", "![a][b]\n\n[b]: https://example.org"]
)
def test_images_are_not_shown(markdown):
    assert "<img" not in html_of(markdown)


@pytest.mark.parametrize(
    "address", ["file:///notes.txt", "mailto:a@example.org", "notes.txt", "//example.org"]
)
def test_only_web_addresses_become_links(address):
    assert "<a " not in html_of(f"[here]({address}) <{address}>")
    assert '<a href="https://example.org">' in html_of("[here](https://example.org)")


def test_a_long_draft_shows_its_end_and_code_stays_code():
    html = draft_html("Here:\n\n```\n" + "# <step>\n" * 2000 + "# last")
    assert html.startswith("<p>…</p>\n<pre><code># &lt;step&gt;")
    assert "# last" in html
    assert len(html) < 6000
