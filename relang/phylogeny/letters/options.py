"""How letter models are trained and compared."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from relang.factored import FactoredSpec


@dataclass(frozen=True)
class LetterOptions:
    """Those keywords of `relang.cluster` that the letter models follow."""

    distance: str = "gain"
    order: int = 4
    alphabet: str = "plain"
    smoothing: str = "witten-bell"
    oov: str = "score"
    model: "FactoredSpec | None" = None
