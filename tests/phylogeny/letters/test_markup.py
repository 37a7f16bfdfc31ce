"""Markup, addresses, @names and #tags are no part of a language."""

import pytest

import relang
from relang.phylogeny.letters import without_markup

NOISE = [
    "https://en.example.org/wiki/Straße?x=1&y=2",
    "WWW.Example.org",
    "pic.example.io/AbCd",
    "example.com.",
    "first.last@example.ac.uk",
    "@some_body",
    "#breakingNews",
    "#समाचार",
    "<a href=\"/news\" class='wide link'></a><br />",
    "<!-- main menu -->",
    "<script>var shown = true;</script>",
    "[url=/news][/url]",
    "&nbsp;",
    "&lt;span class=&quot;wide&quot;&gt;",
    "<input disabled type=text>",
    "{{cite web|title=News}}",
    "@first.last",
    "{{Infobox|name={{lang|en|News}}|born=May}}",
    "[[File:News.jpg|thumb|left]][[Category:Living people]]",
    "&amp;lt;span class=&amp;quot;wide&amp;quot;&amp;gt;",
    "#breaking#news",
    "＃breakingNews",
]


@pytest.mark.parametrize("noise", NOISE)
def test_only_the_words_are_left(noise):
    assert without_markup(f"uno {noise} dos\ntres").split(" ")[-1] == "dos\ntres"
    assert without_markup(f"uno {noise} dos").split() == ["uno", "dos"]


@pytest.mark.parametrize(
    "text",
    ["<<Yu kam,>> em i tok", "<Kam long mi>", "k@ta t#ni", "fin.Luego y/o", "a < b > c", "R&D; [sic]", "[[Dijo: ven]]"],
)
def test_prose_and_orthographies_that_use_the_signs_are_kept(text):
    assert without_markup(text) == text


def test_a_template_of_several_lines_leaves_as_many_and_a_link_its_words():
    lines = without_markup("{{Infobox person\n | birth place = London\n}}\nen [[Madrid|la villa]]").split("\n")
    assert [line.strip("} ]").split() for line in lines] == [[], [], [], ["en", "la", "villa"]]


def test_text_without_spaces_goes_on_after_an_address():
    assert without_markup("请看https://example.org/a的新闻").split() == ["请看", "的新闻"]
    assert without_markup("今日は＃news です").split() == ["今日は", "です"]


def test_the_distances_are_those_of_the_clean_texts_except_for_the_paper(five):
    noisy = five | {name: five[name].replace("\n", f" {' '.join(NOISE)}\n") for name in ("es", "de")}
    assert relang.cluster(noisy).distances.equals(relang.cluster(five).distances)
    assert not relang.cluster(noisy, preset="paper").distances.equals(relang.cluster(five, preset="paper").distances)
