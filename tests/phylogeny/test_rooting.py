"""Rerooting, collapsing, and names for other programs."""

import copy
import io
from pathlib import Path

import pytest
from Bio import Phylo
from matplotlib.figure import Figure

import relang


def path_lengths(newick):
    tree = Phylo.read(io.StringIO(newick), "newick")
    names = sorted(leaf.name for leaf in tree.get_terminals())
    return [tree.distance(a, b) for a in names for b in names]


def test_every_output_follows_the_new_root(supported):
    before, rooted = supported.newick(), supported.rooted("pt")
    assert rooted.newick(lengths=False).startswith("(pt,(es,(it,(de,nl)")
    assert rooted.text().splitlines()[0].endswith(" pt")
    assert rooted.tree.root.clades[0].name == rooted.merges["left"].iloc[-1] == "pt"
    assert rooted.plot_distances(Figure().add_subplot()).get_yticklabels()[0].get_text() == "pt"
    assert rooted.merges["score"].iloc[-1] == pytest.approx(supported.distances["pt"].drop("pt").mean())
    assert path_lengths(rooted.newick()) == pytest.approx(path_lengths(before), abs=1e-5)
    assert rooted.families.equals(supported.families)
    assert supported.newick() == before


def test_support_stays_on_its_branch(supported):
    old = supported.merges.set_index(["left", "right"])["support"]
    new = supported.rooted("pt").merges.set_index(["left", "right"])["support"]
    assert new["it", "de+nl"] == old["es", "pt"]
    assert new["de", "nl"] == old["de", "nl"]


def test_an_outgroup_is_either_side_of_a_branch(supported):
    assert supported.rooted(["es", "pt"]).newick() == supported.rooted({"de", "nl", "it"}).newick()


@pytest.mark.parametrize(
    ("outgroup", "message"), [("fr", "no text is named"), ([], "at least one"), (["it", "de"], r"such as \['nl'\]")]
)
def test_a_bad_outgroup_is_named(supported, outgroup, message):
    with pytest.raises(relang.OptionError, match=message):
        supported.rooted(outgroup)


def test_rerooting_the_biopython_tree_reroots_the_result(supported):
    result = copy.copy(supported)
    result.tree.root_with_outgroup("pt")
    assert result.newick() == supported.rooted("pt").newick()
    assert result.tree.root.clades[0].name == "pt"
    result.tree.root_at_midpoint()
    assert result.newick() == supported.rooted(["de", "nl"]).newick()


def test_collapsing_removes_weak_branches_and_keeps_the_depths(europe):
    texts = {name: europe[name][:700] for name in ("ast", "cat", "cos", "glg", "ita", "spa", "eus", "fin", "hun")}
    result = relang.cluster(texts, bootstrap=10)
    collapsed, strong = result.collapsed(100), (result.merges["support"] == 100).sum()
    inner = collapsed.tree.get_nonterminals()[1:]
    assert [clade.confidence for clade in inner] == [100] * strong
    assert strong < result.merges["support"].count()
    assert len(collapsed.merges) == collapsed.newick().count("(") == strong + 1
    assert "├" in collapsed.text()
    assert [collapsed.tree.distance(name) for name in texts] == pytest.approx(list(map(result.tree.distance, texts)))
    assert (
        sum(map(len, (lines.get_segments() for lines in collapsed.plot(Figure().add_subplot()).collections)))
        == 9 + strong
    )
    with pytest.raises(relang.OptionError, match="in percent"):
        result.collapsed(0.7)


def test_plain_names_need_no_quotation_marks(supported):
    labels = {"es": "K'iche'", "pt": "Kiche", "it": "Bokmål (NO)", "de": "Русский", "nl": ";"}
    supported.save("tree.nwk", labels=labels, plain_names=True)
    names = {leaf.name for leaf in Phylo.read("tree.nwk", "newick").get_terminals()}
    assert names == {"Kiche", "Kiche_2", "Bokmal_NO", "Russkiy", "text"}
    assert "'" not in Path("tree.nwk").read_text()


def test_saving_never_replaces_a_text(five):
    Path("texts").mkdir()
    for name, text in five.items():
        Path(f"texts/{name}.txt").write_text(text, encoding="utf-8")
    with pytest.raises(relang.OutputError, match="also an input"):
        relang.cluster(Path("texts")).rooted("de").collapsed().save("texts/es.txt")
