"""ELAN's annotation format, EAF 3.0, with a line for each annotation in the order of time."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from relang.errors import InputError
from relang.text.reading.blocks import blocks_of_sentences
from relang.text.reading.formats.base import OpenFile, no_column
from relang.text.reading.formats.plain import are_ids
from relang.text.reading.rows import some

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

_ANNOTATIONS = "ANNOTATION/*"
#: Model-written parts of the names of tiers that do not hold what was said.
_ABOUT_THE_TEXT = re.compile(r"transl|tradu|gloss|comment|gesture|title|(?<![a-z])(notes?|ft)(?![a-z])", re.IGNORECASE)


def read_elan(file: OpenFile) -> Iterator[str]:
    """The tiers that have no parent, or the one named. ``tx`` also names ``tx@Ana`` and ``tx@Bo``."""
    document = _parse(file)
    tiers = _tiers(file, document.findall("TIER"))
    starts = _start_times(document)
    annotations = [annotation for tier in tiers for annotation in tier.iterfind(_ANNOTATIONS)]
    annotations.sort(key=lambda annotation: starts.get(annotation.get("ANNOTATION_ID"), 0))
    return blocks_of_sentences(map(_value, annotations))


def _parse(file: OpenFile) -> "Element":
    from defusedxml import DefusedXmlException
    from defusedxml.ElementTree import DefusedXMLParser, ParseError

    parser = DefusedXMLParser()  # It refuses entities, and fetches nothing.
    try:
        parser.feed("".join(file.blocks).lstrip())
        document = parser.close()
    except DefusedXmlException as error:
        raise InputError(f"{file.name} declares XML entities, which relang does not expand: save it in ELAN") from error
    except ParseError as error:
        raise InputError(f"{file.name} is not valid XML ({error}): save it again in ELAN") from error
    if document.tag != "ANNOTATION_DOCUMENT":
        raise InputError(f"{file.name} is XML, but not ELAN's: save its text as .txt, with a sentence on each line")
    return document


def _tiers(file: OpenFile, tiers: list["Element"]) -> list["Element"]:
    by_name = {tier.get("TIER_ID", ""): tier for tier in tiers}
    if file.column is not None:
        chosen = [tier for name, tier in by_name.items() if str(file.column) in (name, name.partition("@")[0])]
        if not chosen:
            raise no_column(file, by_name, "tier")
        return chosen
    filled = [tier for tier in tiers if any(_values(tier))]
    parents = [tier for tier in filled if not tier.get("PARENT_REF")]
    blank_parents = {name for name, tier in by_name.items() if not tier.get("PARENT_REF") and tier not in filled}
    if len({tier.get("LANG_REF") for tier in parents} - {None, "und"}) > 1:
        doubt = "are in different languages"
    elif any(map(_holds_references, parents)) or any(tier.get("PARENT_REF") in blank_parents for tier in filled):
        doubt = "hold references, not text"
    elif len(parents) > 1 and any(_ABOUT_THE_TEXT.search(tier.get("TIER_ID", "")) for tier in parents):
        doubt = "include a translation or notes"
    else:
        return parents
    raise InputError(
        f"the parent tiers of {file.name} {doubt}. Name the tier with the text, as in relang.read(path, column=...): "
        f"it has {some(by_name)}"
    )


def _holds_references(tier: "Element") -> bool:
    """Whether the annotations are ids, or differ only in their numbers: ``story 1``, ``story 2``."""
    values = list(filter(None, _values(tier)))
    return are_ids(values) or len({re.sub(r"\d+", "", value) for value in values}) == 1 < len(set(values))


def _start_times(document: "Element") -> dict[str | None, int]:
    """When each annotation begins. One without a time of its own takes its parent's, or that of the slot before."""
    slots: dict[str | None, int] = {}
    time = 0
    for slot in document.iterfind("TIME_ORDER/TIME_SLOT"):
        value = slot.get("TIME_VALUE", "")
        time = int(value) if value.isdecimal() and len(value) < 20 else time
        slots[slot.get("TIME_SLOT_ID")] = time
    annotations = document.findall(f"TIER/{_ANNOTATIONS}")
    parents = {annotation.get("ANNOTATION_ID"): annotation.get("ANNOTATION_REF") for annotation in annotations}
    starts = {
        annotation.get("ANNOTATION_ID"): slots.get(annotation.get("TIME_SLOT_REF1"), 0)
        for annotation in annotations
        if annotation.tag == "ALIGNABLE_ANNOTATION"
    }
    for key in list(parents):
        chain = []
        while key not in starts and key in parents:
            chain.append(key)
            key = parents.pop(key)  # Each link is followed once, even in a circle.
        starts |= dict.fromkeys(chain, starts.get(key, 0))
    return starts


def _values(tier: "Element") -> list[str]:
    return [_value(annotation) for annotation in tier.iterfind(_ANNOTATIONS)]


def _value(annotation: "Element") -> str:
    return annotation.findtext("ANNOTATION_VALUE", "").strip()
