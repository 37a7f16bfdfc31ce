"""Writes api.md from the docstrings: `make api`. A test fails when the page is out of date."""

import inspect
import re
from functools import cached_property, reduce
from pathlib import Path

import relang

SECTIONS = {
    "Relatives": "cluster phylogeny.Clustering phylogeny.compare_trees nearest datasets.udhr datasets.udhr_languages",
    "Models": "train load compare LanguageModel interpolate adapt.interpolation.Mixture backends.check backends.SRILM",
    "Borrowing": "select adapt.selection.Selection Transliterator transliterate learn_transliterator borrow "
    "adapt.borrowing.Borrowing",
    "Translation": "Parallel smt.train smt.System smt.load smt.compare",
    "Factored models": " ".join(f"factored.{name}" for name in relang.factored.__all__ if not name.isupper()),
    "Errors": "RelangError InputError LimitError OptionError OutputError BackendError",
}
_LISTS = ("Parameters", "Attributes", "Returns")


def signature(function) -> str:
    """The parameters and their defaults, without annotations."""
    found = inspect.signature(function)
    parameters = [p.replace(annotation=p.empty) for p in found.parameters.values() if p.name != "self"]
    return str(found.replace(parameters=parameters, return_annotation=found.empty))


def markdown(docstring: str) -> str:
    """A numpydoc docstring, less its examples."""
    summary, *rest = re.split(r"^(\w+)\n-+\n", re.sub(r" \[\d\]_|\.\. \[\d\] ", "", docstring), flags=re.MULTILINE)
    parts = [summary.strip()]
    for title, body in zip(rest[::2], rest[1::2], strict=True):
        if title in _LISTS:
            entries = (entry.partition("\n") for entry in re.split(r"\n(?=\S)", body.strip()))
            body = "\n".join(f"- `{name}` {' '.join(text.split())}".rstrip() for name, _, text in entries)
        if title != "Examples":
            parts.append(f"*{title}*\n\n{body.strip()}")
    return "\n\n".join(parts).replace("``", "`")


def entry(name: str) -> list[str]:
    thing = reduce(getattr, name.split("."), relang)
    made_by_users = inspect.isfunction(thing) or "Parameters\n" in thing.__doc__
    call = [f"`{name}{signature(thing)}`"] if made_by_users else []
    parts = [f"### relang.{name}", *call, markdown(inspect.getdoc(thing))]
    for attribute, value in vars(thing).items() if inspect.isclass(thing) else ():
        is_property = isinstance(value, property | cached_property)
        if not attribute.startswith("_") and (is_property or inspect.isroutine(value)) and value.__doc__:
            member = getattr(thing, attribute)
            parts += [f"**`.{attribute}{'' if is_property else signature(member)}`**", markdown(inspect.getdoc(member))]
    return parts


def page() -> str:
    for module in ("interpolation", "selection", "borrowing"):
        __import__(f"relang.adapt.{module}")
    parts = ["# API reference", "Made from the docstrings by `make api`. `help()` also shows their examples."]
    for title, names in SECTIONS.items():
        parts += [f"## {title}", *(part for name in names.split() for part in entry(name))]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    Path(__file__).with_name("api.md").write_text(page(), encoding="utf-8")
