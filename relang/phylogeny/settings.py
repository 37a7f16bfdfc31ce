"""The options of `relang.cluster`: their defaults, the preset, and which go together."""

from dataclasses import dataclass
from typing import Any

from relang.errors import OptionError, check_choice, check_integer
from relang.lm import OOV_CHOICES
from relang.lm.ngrams import MAX_ORDER, SMOOTHINGS
from relang.phylogeny.letters import LetterOptions
from relang.text import ALPHABETS, get_tokenizer

METHODS = ("unj", "nj", "average", "merge")
DISTANCES = ("gain", "centred", "cross-entropy")
PRESETS: dict[str, dict[str, Any]] = {
    "paper": {
        "method": "merge",
        "distance": "cross-entropy",
        "order": 5,
        "alphabet": "plain",
        "smoothing": "good-turing",
        "oov": "skip",
    }
}
MAX_BOOTSTRAP = 10_000

#: What a factored model settles for itself.
_NGRAM_OPTIONS = ("order", "alphabet", "smoothing", "oov")


@dataclass(frozen=True)
class Settings(LetterOptions):
    method: str = "unj"
    parallel: bool | str = "auto"
    cognates: bool | str = "auto"
    bootstrap: int = 0
    seed: int = 0
    #: Besides its defaults, ``"paper"`` fixes what a word is: a run of letters, which an apostrophe ends.
    preset: str | None = None

    def __post_init__(self) -> None:
        check_choice("method", self.method, METHODS)
        check_choice("distance", self.distance, DISTANCES)
        check_integer("order", self.order, 1, MAX_ORDER)
        check_choice("alphabet", self.alphabet, ALPHABETS)
        check_choice("smoothing", self.smoothing, SMOOTHINGS)
        check_choice("oov", self.oov, OOV_CHOICES)
        check_integer("bootstrap", self.bootstrap, 0, MAX_BOOTSTRAP)
        check_integer("seed", self.seed, 0)
        for name, value in (("parallel", self.parallel), ("cognates", self.cognates)):
            if not isinstance(value, bool) and value != "auto":
                raise OptionError(f"{name}={value!r} is not known: choose from 'auto', True, False")
        if self.parallel is True and self.letters_only:
            raise OptionError(f"parallel=True cannot be given beside {self.letters_only}, which compares letters alone")

    @property
    def letters_only(self) -> str | None:
        """The option, if any, that asks for one comparison of letters, which a word list must not replace."""
        asked = {
            "preset='paper'": self.preset == "paper",
            "method='merge'": self.method == "merge",
            "model=": self.model is not None,
            f"distance={self.distance!r}": self.distance != "gain",
            f"alphabet={self.alphabet!r}": self.alphabet != "plain",
        }
        return next((option for option, is_asked in asked.items() if is_asked), None)

    def keywords(self) -> dict[str, Any]:
        """The arguments that give these settings for texts."""
        unused = {"cognates", *(_NGRAM_OPTIONS if self.model else ())}
        return {name: value for name, value in vars(self).items() if name not in unused and value is not None}


def resolve(preset: str | None, tokenizer: object, **keywords: Any) -> Settings:
    """Keywords other than ``None`` win over the preset, and that wins over the defaults."""
    given = {name: value for name, value in keywords.items() if value is not None}
    if given.get("cognates") is True:
        raise OptionError("cognates=True is for a relang.Wordlist with cognate sets: texts have none")
    if tokenizer is not None:
        alphabet = _alphabet_of(tokenizer)
        if given.setdefault("alphabet", alphabet) != alphabet:
            raise OptionError(f"tokenizer={tokenizer!r} and alphabet={given['alphabet']!r} disagree: give only one")
    chosen = (PRESETS[check_choice("preset", preset, PRESETS)] if preset is not None else {}) | given
    if chosen.get("method") == "merge":
        chosen.setdefault("distance", "cross-entropy")
    if "model" in given:
        _check_model(given)
        chosen = {"distance": "centred", **chosen, "alphabet": _alphabet_of(given["model"].tokenizer)}
    return Settings(**chosen, preset=preset)


def resolve_for_wordlist(
    method: str | None, cognates: bool | str, bootstrap: int, seed: int, **for_texts: Any
) -> Settings:
    """The settings for a word list, which has no letter models. Each of ``for_texts`` must be ``None``."""
    if given := [name for name, value in for_texts.items() if value is not None]:
        raise OptionError(f"{given[0]}= is for texts: a word list takes method=, cognates=, bootstrap= and seed=")
    # On twelve Lexibank lists, neighbour joining did better than average linkage, and as well as UNJ and BIONJ.
    method = check_choice("method", "nj" if method is None else method, ("nj", "unj", "average"))
    return Settings(method=method, cognates=cognates, bootstrap=bootstrap, seed=seed)


def _alphabet_of(tokenizer: Any) -> str:
    if (alphabet := get_tokenizer(tokenizer).alphabet) is None:
        raise OptionError(
            f"clustering compares letters: tokenizer={tokenizer!r} must be 'letters' or 'letters:ALPHABET'"
        )
    return alphabet


def _check_model(given: dict[str, Any]) -> None:
    from relang.factored import FactoredSpec

    if not isinstance(given["model"], FactoredSpec):
        raise OptionError(f"model= takes a relang.factored.FactoredSpec, not {type(given['model']).__name__}")
    if clash := [name for name in _NGRAM_OPTIONS if name in given]:
        raise OptionError(f"{clash[0]}= cannot be given beside model=, which settles it")
    if given.get("distance") == "gain":
        raise OptionError("distance='gain' needs n-gram models: beside model=, choose 'centred' or 'cross-entropy'")
