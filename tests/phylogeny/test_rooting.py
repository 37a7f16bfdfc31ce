"""Rerooting, collapsing, and names for other programs."""

import copy
import io
from pathlib import Path

import numpy as np
import pytest
from Bio import Phylo
from matplotlib.figure import Figure

import relang
from relang.trees import Dendrogram, NamedTree, to_newick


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


def test_editing_the_biopython_tree_leaves_the_result_alone(supported):
    result = copy.copy(supported)
    result.tree.root_with_outgroup("pt")
    assert result.newick() == supported.newick()


@pytest.mark.parametrize("seed", range(20))
def test_the_midpoint_halves_the_longest_path(seed):
    random = np.random.default_rng(seed)
    size = int(random.integers(2, 12))
    tops, joins = list(range(size)), []
    while len(tops) > 1:
        joins.append((tops.pop(random.integers(len(tops))), tops.pop(random.integers(len(tops)))))
        tops.append(size + len(joins) - 1)
    lengths = np.append(random.exponential(size=2 * size - 2), 0)
    tree = NamedTree(Dendrogram(joins, lengths, np.zeros(size - 1)), [f"n{leaf}" for leaf in range(size)])
    ours = tree.rooted_at_midpoint()
    assert path_lengths(to_newick(ours)) == pytest.approx(path_lengths(to_newick(tree)), abs=1e-4)
    half = max(path_lengths(to_newick(tree))) / 2
    for side in ours.shape.joins[-1]:
        assert ours.shape.depths()[ours.shape.members[side]].max() == pytest.approx(half, abs=1e-4)


def test_a_root_is_an_outgroup_or_the_midpoint(supported):
    assert supported.rooted("pt").rooted(midpoint=True).merges["left"].iloc[-1] == "de+nl"
    for options in [{}, {"outgroup": "pt", "midpoint": True}]:
        with pytest.raises(relang.OptionError, match="either"):
            supported.rooted(**options)


def test_a_root_inside_a_family_relates_no_strangers(europe):
    rooted = relang.cluster({name: europe[name] for name in ("spa", "glg", "ita", "fin", "eus")}).rooted("glg")
    joins = rooted.merges.set_index("left")["related"].to_dict()
    assert joins == {"eus": False, "ita": False, "spa": True, "glg": True}
    assert rooted.text().count("?") == 2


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
