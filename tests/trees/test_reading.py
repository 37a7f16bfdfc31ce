"""Reference trees as programs write them and as people type them."""

import random
from pathlib import Path

import pytest

from relang.errors import InputError
from relang.phylogeny import compare_trees
from relang.trees.reading import leaves_of, read_tree

NEXUS = """#NEXUS
[written by [some] program]
Begin taxa; Dimensions ntax=4; Taxlabels 'Old Norse' b c 'K''iche'''; End;
Begin trees;
    Translate
        1 Old_Norse,
        2 c,
        3 b,
        4 'K''iche''',
    ;
    tree * 'con 50' [&lnP=-1.5,h={1,2}] = [&R] ((1[&rate=0.1]:1e-2,3:1.)2:0.5,(2:[&x]1,4:1)[&prob=1]:0.5);
End;
Begin figtree; set title='it's'; End;
"""

# In the format of Glottolog's download, with made-up Glottocodes.
GLOTTOLOG = """\
((('Castilian [cast0001]':1,'Canarian [cana0001]':1)'Spanish [span0001][spa]-l-':1,'Portuguese [port0001][por]-l-':1,\
'Occitan {post 1500} [occi0001][oci]-l-':1)'Romance [roma0001]':1,(('Dutch [dutc0002]':1)'Dutch [dutc0001][nld]-l-':1,\
'Old Norse [oldn0001][non]-l-':1)'Germanic [germ0001]':1)'Indo-European [indo0001]':1;
('K''iche'' [kich0001][quc]-l-':1,'Q\\'anjob\\'al [qanj0001][kjb]-l-':1,'Popti' [popt0001][jac]-l-':1)\
'Mayan [maya0001]':1;
'Basque [basq0001][eus]-l-':1;
('Mono [mono0001][mnr]-l-':1,'Mono [mono0002][mnh]-l-':1)'Other [othe0001]':1;
"""


def labels(text):
    outline = read_tree(text, "the tree", None)
    return [outline.labels[leaf] for leaf in leaves_of(outline)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("(Old Norse [?], b)north", ["Old Norse", "b"]),
        ("(K'iche':1, 'K''iche''', 'ja'':1.)", ["K'iche'", "K'iche'", "ja'"]),
        (r"('Q\'anjob\'al':1,'ja\'','b');", ["Q'anjob'al", "ja'", "b"]),
        (r"('a\','b\c','''ohana');", ["a\\", "b\\c", "'ohana"]),
        ("(a[one [two, (three)] 'four]:1.,b:.5,c:-1E-3,d:);", ["a", "b", "c", "d"]),
        ("('a (b), c: [d];',\"e f\",g=h);", ["a (b), c: [d];", "e f", "g=h"]),
        ("(a,b)\n(c,d)\n", ["a", "b", "c", "d"]),
        ("(,a,(b,));", ["a", "b"]),
    ],
)
def test_no_leaf_is_lost(text, expected):
    assert labels(text) == expected


@pytest.mark.parametrize(
    "reference",
    [
        NEXUS,
        NEXUS.lower().replace("old_norse", "Old_Norse"),
        NEXUS[: NEXUS.index("Translate")] + "tree t = ((1,2),(3,4)); end;",
        "((Old_Norse,b),(c,K’iche’));",
        "\ufeff[&R] (('Old Norse',b),\r\n  (c,K'iche'));\r\n\r\n",
    ],
)
def test_files_match_the_names_of_a_tree(reference):
    Path("tree.txt").write_bytes(reference.encode())
    result = compare_trees("(('Old Norse',b),('K''iche''',c));", reference=Path("tree.txt"))
    assert (result.quartet_distance, result.leaves) == (0, 4)


@pytest.mark.parametrize(
    "names",
    [
        "Spanish|Portuguese|Occitan (post 1500)|Dutch|Old_Norse|K'iche'|Q'anjob'al|Popti'|basque",
        "span0001|port0001|occi0001|dutc0001|oldn0001|kich0001|qanj0001|popt0001|basq0001",
        "spa|por|oci|nld|non|quc|kjb|jac|eus",
        "es|por_PT|oci_Latn|nl-BE|non|quc|kjb|jac|eu",
        "Spanish|Castilian|cana0001|nld|Dutch|quc|kjb|jac|eus",
    ],
)
def test_glottologs_languages_match_by_name_glottocode_or_iso_code(names):
    quoted = ["'" + name.replace("'", "''") + "'" for name in names.split("|")]
    result = compare_trees("((({},{}),{}),({},{}),(({},{}),({},{})));".format(*quoted), reference=GLOTTOLOG)
    assert (result.leaves, result.clades_found, result.clades) == (9, 3, 4)
    assert list(result.missed) == ["Mayan [maya0001]"]


def test_a_name_that_two_languages_have_is_refused():
    with pytest.raises(InputError, match=r"more than one leaf named 'Mono'.*mono0001.*mono0002"):
        compare_trees("((Mono,spa),(nld,eus));", reference=GLOTTOLOG)


def test_support_values_are_not_taken_for_names():
    assert compare_trees("((a,b),(c,d),100);", reference="((a,b)100,(c,d)90);").left_out == ["100"]


def test_a_deep_tree_needs_no_recursion():
    assert len(labels("(" * 5000 + "a" + "".join(f",x{i})" for i in range(5000)))) == 5001


@pytest.mark.parametrize(
    ("reference", "message"),
    [
        ("((a,b),\n(c,d);", r"not one tree in Newick.*'\(' is not closed, in line 1"),
        ("((a,b),(c,d)));", r"'\)' is outside all brackets"),
        ("((a,b)(c,d));", "',' is missing"),
        ("((a:1 b:1),(c,d));", "',' is missing"),
        ("((a,b),\n(c,d:x));", "'x' is no branch length.*line 2"),
        ("((a,b),(c,'d));", "quote is not closed"),
        ("((a,b[),(c,d));", "comment"),
        ("((a,b),(c,d));((a,c),(b,d));", "2 trees have the leaf 'a'"),
        ("#NEXUS\nBEGIN TAXA; TAXLABELS a b c d; END;", "no TREES block"),
        ("reference.nwk", "Path"),
        (Path("absent.nwk"), "cannot read"),
        ("((w,x),(y,z));", r"same name.*\['w', 'x', 'y'\]"),
        ("((a,b),(c,d),a);", "more than one leaf named 'a'"),
        (None, "not NoneType"),
    ],
)
def test_a_bad_reference_is_explained(reference, message):
    with pytest.raises(InputError, match=message):
        compare_trees("((a,b),(c,d));", reference=reference)


@pytest.mark.parametrize("text", [NEXUS, "((b:1.,c)9,('K''iche''',[x]Old_Norse));"], ids=["nexus", "newick"])
def test_a_damaged_file_is_read_or_refused(text):
    draw, refused = random.Random(0), 0
    for _ in range(500):
        start = draw.randrange(len(text))
        damaged = text[:start] + draw.choice(["", *"(),:;[]'\"\\ 1"]) + text[start + draw.randrange(4) :]
        try:
            outline = read_tree(damaged, "the tree", None)
        except InputError:
            refused += 1
        else:
            assert all(parent < node for node, parent in enumerate(outline.parents))
    assert 0 < refused < 500
