"""Newick, NEXUS, CSV, pictures and notebooks."""

import io
import pickle
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from Bio import Phylo
from commonnexus import Nexus
from matplotlib import font_manager, pyplot
from matplotlib.figure import Figure

import relang
from relang.phylogeny import compare_trees
from relang.phylogeny.plots import plot_tree
from relang.phylogeny.plots.style import group_marks, text_style
from relang.trees import Dendrogram, NamedTree, plain_names, to_newick, to_text

NAMES = ["K'iche'", "'Are'are", "pt_BR", "Norwegian (Bokmål)", "a$b$", "<b>x", "=1+1", "007", "$\\frac$", "a:b,c;[d]"]


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    pyplot.close("all")


@pytest.fixture(scope="module")
def awkward(europe):
    return relang.cluster(
        {name: text[:500] for name, text in zip(NAMES, europe.values(), strict=False)}, backend="builtin"
    )


def test_names_stay_text_in_newick(awkward):
    assert "'pt_BR'" in awkward.newick()
    assert "'''Are''are'" in awkward.newick()
    assert sorted(leaf.name for leaf in awkward.tree.get_terminals()) == sorted(NAMES)
    assert awkward.compare(awkward.newick())[["quartet_distance", "leaves"]].tolist() == [0, len(NAMES)]


def test_newick_holds_the_lengths_and_the_support(supported):
    read = Phylo.read(io.StringIO(supported.newick()), "newick")
    for theirs, ours in zip(read.find_clades(), supported.tree.find_clades(), strict=True):
        assert (theirs.name, theirs.confidence) == (ours.name, ours.confidence)
        assert (theirs.branch_length or 0) == pytest.approx(ours.branch_length, abs=1e-6)
    assert all(node.confidence is not None for node in read.get_nonterminals()[1:])


@pytest.mark.parametrize("plain", [False, True])
def test_another_parser_finds_the_names_the_distances_and_the_tree_in_nexus(awkward, plain):
    awkward.save("out.nex", plain_names=plain)
    read = Nexus.from_file("out.nex")
    assert read.taxa == (plain_names(NAMES) if plain else NAMES)
    matrix = [list(map(float, row.values())) for row in read.DISTANCES.get_matrix().values()]
    assert matrix == pytest.approx(awkward.distances.to_numpy(), abs=1e-6)
    assert {leaf.unquoted_name for leaf in read.TREES.TREE.newick.get_leaves()} == set(read.taxa)
    assert awkward.newick(plain_names=plain) in Path("out.nex").read_text(encoding="utf-8")


def test_languages_are_found_in_glottolog_by_their_codes(supported):
    glottolog = "(('A [aaaa1234]-l-','B [bbbb1234]-l-'),('es [cccc1234]-l-','D [dddd1234]-l-'),'E [eeee1234]-l-');"
    codes = {"es": "aaaa1234", "pt": "bbbb1234", "de": "cccc1234", "nl": "DDDD1234", "it": None}
    found = supported.compare(glottolog, glottocodes=codes)
    assert found[["quartet_distance", "leaves", "left_out"]].tolist() == [0, 4, ["it"]]


def test_a_name_is_no_formula_in_csv(awkward):
    awkward.save("out.csv")
    table = pd.read_csv("out.csv", index_col=0)
    assert list(table.index) == list(table.columns) == [name.replace("=", "'=") for name in NAMES]
    assert table.to_numpy() == pytest.approx(awkward.distances.to_numpy())


def test_a_notebook_shows_the_tree_and_no_markup_from_names(awkward):
    assert 'src="data:image/png;base64,' in awkward._repr_html_()
    assert "<b>" not in awkward._repr_html_() + awkward.explain("<b>x", "007")._repr_html_()
    assert "\n" not in repr(awkward)
    assert not pyplot.get_fignums()


@pytest.mark.parametrize("layout", ["rectangular", "circular"])
def test_names_and_groups_stay_text_in_plots(awkward, layout):
    ax = awkward.plot(layout=layout, groups={"007": "$\\frac$", "pt_BR": "$\\frac$"}, lengths=False)
    ax.figure.draw_without_rendering()  # Fails if "$\frac$" is taken for mathematics.
    assert sorted(text.get_text() for text in ax.texts) == sorted(NAMES)
    assert [line.get_marker() for line in ax.lines].count("o") == 2


def test_no_two_groups_have_both_colour_and_shape_in_common():
    marks = list(group_marks([f"group {number}" for number in range(30)]).values())
    assert len(set(marks)) == len(marks) == 18


@pytest.mark.parametrize("layout", ["rectangular", "circular"])
def test_a_wedge_stands_for_its_leaves(supported, layout):
    def labels(**options):
        ax = supported.plot(layout=layout, lengths=False, **options)
        return {text.get_text() for text in ax.texts if not text.get_text().isdigit()}, len(ax.patches)

    romance = dict.fromkeys(["es", "pt", "it"], "Romance")
    assert labels(groups=romance, wedges=["Romance"]) == ({"Romance (3)", "de", "nl"}, 1)
    assert labels(wedges=supported.families["es"]) == ({"es and 2 more", "de", "nl"}, 1)
    assert labels(wedges=True, groups=romance | {"it": "Italic"}) == ({"es and 2 more", "de", "nl"}, 1)


def test_the_heat_map_is_in_the_trees_order(awkward):
    given = Figure().add_subplot()
    assert awkward.plot_distances(ax=given) is given
    given.figure.draw_without_rendering()
    order = [leaf.name for leaf in awkward.tree.get_terminals()]
    assert [label.get_text() for label in given.get_yticklabels()] == order
    assert given.images[0].get_array().filled(0).tolist() == awkward.distances.loc[order, order].to_numpy().tolist()


def test_a_plot_shows_labels_and_support(supported):
    texts = [text.get_text() for text in supported.plot(labels={"es": "Spanish"}).texts]
    assert {"Spanish", "pt"} < set(texts)
    assert sorted(float(text) for text in texts if text.isdigit()) == sorted(supported.merges["support"].dropna())


def test_a_character_outside_the_default_font_is_drawn_from_another():
    letter = "\N{SCRIPT SMALL G}"  # Matplotlib's STIX fonts have it, and DejaVu Sans does not.
    assert ord(letter) not in font_manager.get_font(font_manager.findfont("DejaVu Sans")).get_charmap()
    figure = Figure()
    figure.text(0, 0, letter, **text_style([letter]))
    with warnings.catch_warnings(action="error"):
        figure.draw_without_rendering()


def test_a_ladder_of_1200_leaves_needs_no_recursion():
    joins = [(0, 1), *((leaf, 1198 + leaf) for leaf in range(2, 1200))]
    heights = np.arange(1.0, 1200)
    tree = NamedTree(Dendrogram.from_heights(joins, heights, heights), [f"n{i}" for i in range(1200)])
    assert to_newick(tree, lengths=False).endswith("(n2,(n0,n1" + ")" * 1199 + ";")
    assert len(to_text(tree).splitlines()) == 1200
    assert compare_trees(tree.biopython(), reference=to_newick(tree)).quartet_distance == 0
    ax = Figure().add_subplot()
    plot_tree(ax, tree, families=[1] * 1200, groups=[None] * 1200, wedges=False, layout="rectangular", unit="bits")
    assert len(ax.texts) == 1200


@pytest.mark.parametrize(("name", "start"), [("t.png", b"\x89PNG"), ("t.PDF", b"%PDF"), ("t.nwk", b"((")])
def test_saving_goes_by_the_ending(supported, name, start):
    supported.save(name)
    assert Path(name).read_bytes().startswith(start)


def test_one_text_can_be_plotted():
    result = relang.cluster({"alone": "one text"})
    assert [text.get_text() for text in result.plot().texts] == ["alone"]
    assert result.plot_distances().images[0].get_array().shape == (1, 1)


def test_a_result_survives_pickling(supported):
    copy = pickle.loads(pickle.dumps(supported))
    assert copy.newick() == supported.newick()
    assert copy.explain("es", "pt").gain == supported.explain("es", "pt").gain


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda result: result.save("tree.doc"), "tree.doc: its ending does not fit"),
        (lambda result: result.save("tree.nwk", layout="circular"), "for pictures"),
        (lambda result: result.plot(layout="round"), "layout='round'"),
        (lambda result: result.plot(wedges=["Slavic"]), "wedges= has 'Slavic'"),
        (lambda result: result.plot(groups=["a", "b"]), "mapping"),
        (lambda result: result.plot(groups={"Romance": ["es", "pt"]}), "none of the texts' names"),
        (lambda result: result.explain("es", "fr"), "no text is named 'fr'"),
    ],
)
def test_bad_requests_are_named(supported, call, message):
    with pytest.raises(relang.OptionError, match=message):
        call(supported)
    assert not list(Path().iterdir())
