"""Parsing trees in the Newick and NEXUS formats, as programs write them and as people type them.

Biopython's parser loses or misreads labels with spaces, backslashes and apostrophes, and knows no nested comments.
Nothing here recurses, so a tree may be as deep as it has leaves.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import dropwhile, groupby, takewhile
from typing import NamedTuple

from relang.errors import InputError


class Outline(NamedTuple):
    """Trees without their branch lengths. The nodes are in preorder, and the parent of a root is -1."""

    parents: list[int]
    labels: list[str]


class _Token(NamedTuple):
    """One of ``(),:;`` as its own ``kind``, or a ``"word"``, without its quotes."""

    kind: str
    text: str
    position: int


_TOKEN = re.compile(
    r"""
    \s* (?:
        (?P<mark> [(),:;\[] )
      | (?: '(?P<doubled> (?:[^']|'')*+ )' (?! [ ]\[\w{4}\d{4}] )        # the standard: two apostrophes for one
          | '(?P<escaped> (?:[^'\\]|\\.|'')*+ )' (?! [ ]\[\w{4}\d{4}] )  # an apostrophe after a backslash
          | '(?P<typed> [^(),:;\n]* )'  # an apostrophe left as it is, even before a Glottocode
          | "(?P<double> [^"]* )"
        ) (?= [\s(),:;\[] | \Z )
      | (?P<bare> [^\s(),:;\[\]'] [^\s(),:;\[\]]* )
      | (?P<stray> \S )
    )
    """,
    re.VERBOSE,
)
_BRACKET = re.compile(r"[\[\]]")
_ESCAPE = re.compile(r"\\(['\\])|'(')")
_LENGTH = re.compile(r"[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|nan?|inf)", re.IGNORECASE)
_TREES_BLOCK = re.compile(r"\bbegin\s+trees\b", re.IGNORECASE)
_TAXON_LABELS = re.compile(r"\btaxlabels\b", re.IGNORECASE)


def parse_trees(text: str) -> Outline:
    """All the trees of a Newick or NEXUS text. An `InputError` says what is wrong, and where."""
    outline = Outline([], [])
    if text.lstrip()[:6].upper() == "#NEXUS":
        _add_nexus(outline, text)
    else:
        _add_newick(outline, _tokens(text), text)
    return outline


def _tokens(text: str, position: int = 0) -> Iterator[_Token]:
    while match := _TOKEN.match(text, position):
        kind = str(match.lastgroup)
        position = match.end()
        found = match[kind]
        start = match.start(kind)
        if kind == "stray":
            raise _error("a quote is not closed" if found == "'" else "a ']' has no '['", text, start)
        if kind == "doubled":
            yield _Token("word", found.replace("''", "'"), start)
        elif kind == "escaped":
            yield _Token("word", _ESCAPE.sub(r"\1\2", found), start)
        elif kind != "mark":
            yield _Token("word", found, start)
        elif found == "[":
            position = _end_of_comment(text, start)
        else:
            yield _Token(found, found, start)


def _end_of_comment(text: str, start: int) -> int:
    depth = 0
    for bracket in _BRACKET.finditer(text, start):
        depth += 1 if bracket[0] == "[" else -1
        if not depth:
            return bracket.end()
    raise _error("a comment's '[' is not closed", text, start)


def _add_newick(outline: Outline, tokens: Iterable[_Token], text: str) -> None:
    """Add trees to an outline. A semicolon may be missing, and a label without quotes may be several words."""
    unclosed: list[tuple[int, _Token]] = []
    node: int | None = None  # The node that a label or a length would belong to.
    words: list[str] = []
    before = ""

    def new_node() -> int:
        outline.parents.append(unclosed[-1][0] if unclosed else -1)
        outline.labels.append("")
        return len(outline.labels) - 1

    def end_label() -> None:
        if words and node is not None:
            outline.labels[node] = " ".join(words)
        words.clear()

    for token in tokens:
        if token.kind == "word" and before == ":":
            if not _LENGTH.fullmatch(token.text):
                raise _error(
                    f"{token.text[:40]!r} is no branch length (quote a label with a ':')", text, token.position
                )
            before = "length"
            continue
        if (token.kind, before) == ("word", "length") or (token.kind == "(" and node is not None and unclosed):
            raise _error("a ',' is missing, or a label with brackets needs quotes", text, token.position)
        if token.kind == "word":
            node = new_node() if node is None else node
            words.append(token.text)
        else:
            end_label()
        if token.kind in ",)" and not unclosed:
            raise _error(f"a {token.kind!r} is outside all brackets", text, token.position)
        if token.kind == ";" and unclosed:
            break
        if token.kind == "(":
            unclosed.append((new_node(), token))
        if token.kind in "(),;":
            node = unclosed.pop()[0] if token.kind == ")" else None
        before = token.kind
    end_label()
    if unclosed:
        raise _error("a '(' is not closed", text, unclosed[-1][1].position)


def _add_nexus(outline: Outline, text: str) -> None:
    """Add the trees of the TREES block. Their labels may be keys of its TRANSLATE table, or the numbers of taxa."""
    if not (block := _TREES_BLOCK.search(text)):
        raise InputError("it has no TREES block")
    names: dict[str, str] = {}
    if taxa := _TAXON_LABELS.search(text, 0, block.start()):
        labels = [token.text for token in takewhile(lambda token: token.kind != ";", _tokens(text, taxa.end()))]
        names = {str(number): label for number, label in enumerate(labels, 1)} | {label: label for label in labels}
    for first, *rest in _split(_tokens(text, block.end()), ";"):
        if (command := first.text.lower()) in ("end", "endblock"):
            break
        if command == "translate":
            names = {key.text: " ".join(word.text for word in words) for key, *words in _split(rest, ",")}
        elif command in ("tree", "utree"):
            _add_newick(outline, dropwhile(lambda token: token.kind != "(", rest), text)
    inner = set(outline.parents)  # A number there is a support value.
    outline.labels[:] = [label if i in inner else names.get(label, label) for i, label in enumerate(outline.labels)]


def _split(tokens: Iterable[_Token], mark: str) -> Iterator[list[_Token]]:
    return (list(run) for is_mark, run in groupby(tokens, lambda token: token.kind == mark) if not is_mark)


def _error(problem: str, text: str, position: int) -> InputError:
    line = text.count("\n", 0, position) + 1
    return InputError(f"{problem}, in line {line} at {text[position : position + 30].splitlines()[0]!r}")
