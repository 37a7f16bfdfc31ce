"""For the site's API page: link the names in docstrings, and set each "See Also" section as a list.

mkdocstrings reads numpydoc's sections, but takes their text as Markdown, where a name in single backticks is only code
and the lines of "See Also" run together.
"""

import re

import griffe

SEE_ALSO = re.compile(r"(?<=See Also\n--------\n)(?:.+\n?)+")
ENTRY = re.compile(r"^([\w.]+)( :)?", re.MULTILINE)
NAME = re.compile(r"(?<!`)`([\w.]+)`(?!`)")
#: The API page shows their names under the subpackage, and most others directly under ``relang``.
SUBPACKAGES = {"relang.backends", "relang.datasets", "relang.factored", "relang.smt", "relang.text"}


class DocstringLinks(griffe.Extension):
    def on_instance(self, *, obj: griffe.Object, **kwargs: object) -> None:
        if obj.docstring:
            text = SEE_ALSO.sub(lambda section: ENTRY.sub(list_item, section[0]), obj.docstring.value)
            obj.docstring.value = NAME.sub(lambda name: link(name[1], obj), text)


def list_item(entry: re.Match[str]) -> str:
    return f"- `{entry[1]}`{':' if entry[2] else ''}"


def link(name: str, obj: griffe.Object) -> str:
    """A link to a name as seen from ``obj``: a member of its class, or else a name in its package."""
    owner = obj if obj.is_class else obj.parent
    if name.startswith("relang."):
        target = name
    elif owner is not None and owner.is_class and name[0].islower():
        target = f"{owner.path}.{name}"
    else:
        package = ".".join(obj.path.split(".")[:2])
        target = f"{package if package in SUBPACKAGES else 'relang'}.{name}"
    # An optional reference stays plain code if the page has no such name.
    return f'<autoref identifier="{target}" optional><code>{name}</code></autoref>'
