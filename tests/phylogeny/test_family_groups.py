"""`Clustering.families`, and how the outputs show where the evidence stops."""

from itertools import combinations

import numpy as np
import pytest
from matplotlib.figure import Figure
from matplotlib.path import Path
from matplotlib.text import Text

import relang
from relang.datasets import udhr


@pytest.fixture(scope="module")
def result():
    texts = udhr(["spa", "ita", "cat", "ces", "slk", "wol", "som", "eus"])
    return relang.cluster({name: text[:5000] for name, text in texts.items()}, bootstrap=5)


@pytest.mark.parametrize(
    ("codes", "expected"),
    [
        ("fin tur eng", [{"fin"}, {"tur"}, {"eng"}]),
        ("spa ita hun", [{"spa", "ita"}, {"hun"}]),
        ("dan swe nob", [{"dan", "swe", "nob"}]),
        ("spa ita fra cat glg ron_2006", [{"spa", "ita", "fra", "cat", "glg", "ron_2006"}]),
        ("rus bul", [{"rus", "bul"}]),
        ("eus", [{"eus"}]),
    ],
)
@pytest.mark.parametrize("options", [{}, {"alphabet": "orthography", "method": "average"}])
def test_small_sets_and_sets_of_one_family(codes, expected, options):
    families = relang.cluster(udhr(codes.split()), **options).families
    assert {frozenset(names) for names in families.groupby(families).groups.values()} == set(map(frozenset, expected))


def test_joins_between_families_have_no_support_in_any_output(result):
    assert result.families[["spa", "ita", "cat", "ces", "slk"]].tolist() == [1, 1, 1, 2, 2]
    assert result.merges["related"].tolist() == result.merges["support"].notna().tolist()
    assert result.merges["related"].sum() == 3 == result.newick().count(")") - result.newick().count("):") - 1
    assert sum(clade.confidence is not None for clade in result.tree.find_clades()) == 3
    assert result.text().count("?") == 4
    assert str(result).endswith("no more than chance")


def test_the_picture_dots_the_branches_between_families_and_has_a_legend(result):
    ax = result.plot(Figure().add_subplot(), groups={"spa": "Romance"})
    dotted, solid = ax.collections
    assert (len(dotted.get_segments()), len(solid.get_segments())) == (8, 6)
    assert [text.get_text() for text in ax.get_legend().texts] == ["Romance", "no evidence\nof kinship"]
    heat_map = result.plot_distances(Figure().add_subplot(), groups={"spa": "Romance"})
    assert [text.get_text() for text in heat_map.get_legend().texts] == ["Romance"]


@pytest.mark.parametrize("layout", ["rectangular", "circular"])
def test_numbers_cover_neither_branches_nor_each_other(europe, layout):
    texts = {name: europe[name][:1500] for name in ("ast", "cat", "cos", "fra", "fur", "glg", "ita", "lnc", "spa")}
    result = relang.cluster(texts, bootstrap=2)
    ax = result.plot(Figure((4, 3), dpi=300, layout="constrained").add_subplot(), layout=layout)
    ax.figure.draw_without_rendering()
    boxes = [Text.get_window_extent(text) for text in ax.texts if text.get_text().isdigit()]
    branches = [Path(ax.transData.transform(line)) for lines in ax.collections for line in lines.get_segments()]
    assert len(boxes) == result.merges["support"].count() > 3
    assert not np.any([[branch.intersects_bbox(box, filled=False) for box in boxes] for branch in branches])
    assert not any(first.overlaps(second) for first, second in combinations(boxes, 2))
