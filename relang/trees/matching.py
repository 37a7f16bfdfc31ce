"""Finding the leaves of one tree among the nodes of another, which may name them in another way."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from relang.datasets import udhr_languages
from relang.errors import InputError
from relang.trees.newick import Outline
from relang.trees.reading import leaves_of

#: Glottolog's label: the name, the Glottocode, any ISO 639-3 code, and ``-l-`` on a language.
_GLOTTOLOG = re.compile(r"(?P<name>.*) \[(?P<code>[a-z0-9]{4}\d{4})](?:\[(?P<iso>\w+)])?(?P<language>-l-)?")
#: An ISO code with a script or a region after it: ``spa_Latn``, ``pt-BR``.
_TAGGED = re.compile(r"([a-z]{2,3})[-_]([A-Z][a-z]{3}|[A-Z]{2})")
# Glottolog writes the commas and round brackets of a name as slashes and braces.
_SAME = str.maketrans("_’ʼ‘{}/", " '''(),")


def match_leaves(
    names: Sequence[str], reference: Outline, role: str = "the reference", glottocodes: Mapping[str, str] | None = None
) -> dict[str, int]:
    """The reference's node for each name that has one.

    The first of these that fits decides: the name's entry in ``glottocodes``; the label itself; a code or the name in a
    label of Glottolog's; the same without regard to case, underscores and the form of apostrophes; the ISO 639-3 code
    that the name stands for.
    Leaves come before inner nodes, and Glottolog's languages before its dialects and families.
    """
    leaves = set(leaves_of(reference))
    nodes: dict[tuple[str, str], list[tuple[int, int]]] = defaultdict(list)
    for node, label in enumerate(reference.labels):
        if parts := _GLOTTOLOG.fullmatch(label):
            keys = [*_keys(label), ("iso", parts["iso"])]
        elif node in leaves or any(map(str.isalpha, label)):  # An inner node's number is its support.
            keys = list(_keys(label))
        else:
            continue
        rank = 0 if parts and parts["language"] else 1 if node in leaves else 2
        for key in set(keys):
            nodes[key].append((rank, node))

    iso_codes = _iso_codes()
    found = {}
    for name in names:
        code = tagged[1] if (tagged := _TAGGED.fullmatch(name)) else name
        keys = [*_keys(name), ("iso", iso_codes.get(code, code))]
        if glottocodes and name in glottocodes:
            keys.insert(0, ("exact", glottocodes[name].strip().lower()))
        if fitting := next((sorted(nodes[key]) for key in keys if key in nodes), None):
            best = [node for rank, node in fitting if rank == fitting[0][0]]
            if len(best) > 1:
                labels = sorted({reference.labels[node] for node in best})
                advice = f": use one of {labels[:5]}, or a code in it" if len(labels) > 1 else ""
                raise InputError(f"{role} has more than one leaf named {name!r}{advice}")
            found[name] = best[0]
    return found


def _keys(label: str) -> Iterator[tuple[str, str]]:
    """The ways in which a label may be matched, the strictest first."""
    parts = _GLOTTOLOG.fullmatch(label)
    forms = [label, *filter(None, parts.group("code", "iso", "name"))] if parts else [label]
    yield from (("exact", form) for form in forms)
    yield from (("loose", " ".join(form.translate(_SAME).casefold().split())) for form in forms)


def _iso_codes() -> dict[str, str]:
    """The ISO 639-3 code for each ISO 639-1 code and each code of a bundled text."""
    table = udhr_languages().sort_values("europe", kind="stable")  # Where a code fits several texts, as `udhr` does.
    pairs = (zip(table[column], table["iso639_3"], strict=True) for column in ("iso639_1", "code"))
    return {code: iso for column in pairs for code, iso in column if code and iso}
