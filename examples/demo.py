"""Cluster 49 languages of Europe, print the tree, and save its picture."""

import argparse
from pathlib import Path

import relang

#: For the marks only: the tree is built from the texts alone.
FAMILIES = {
    "Romance": "ast cat cos fra fur glg ita lnc por_PT roh ron_2006 spa src wln",
    "Germanic": "afr dan deu_1996 eng fao fri isl ltz nld nno nob swe",
    "Slavic": "bos_latn ces hrv hsb pol slk slv",
    "Celtic": "bre cym gla gle",
    "Uralic": "est fin hun sme",
    "Baltic": "lav lit",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("picture", type=Path, nargs="?", default=Path("build/europe.png"), help="default: %(default)s")
    parser.add_argument("--bootstrap", type=int, default=0, metavar="ROUNDS", help="also show each branch's support")
    args = parser.parse_args()

    result = relang.cluster(relang.datasets.udhr("europe"), bootstrap=args.bootstrap)
    names = relang.datasets.udhr_languages("europe")["name"]
    print(result.text(labels=names))
    print("\nA ? joins groups whose likeness is no more than chance.")
    print(repr(result))
    print(repr(result.explain("est", "fin")))

    args.picture.parent.mkdir(parents=True, exist_ok=True)
    groups = {code: family for family, codes in FAMILIES.items() for code in codes.split()}
    result.save(args.picture, labels=names, groups=groups)
    print(f"The picture is in {args.picture}")


if __name__ == "__main__":
    main()
