"""A model of words, of characters or of both, set up to be read a character at a time."""

import string
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import regex
from numpy.typing import NDArray

from relang._util.arrays import offsets
from relang._util.types import Bools, Floats, Ints
from relang.lm.hybrid.stepping import FIRST_WORD, NONE, STATE, SYMBOL, StepperArrays, step_from
from relang.lm.hybrid.summed_trie import LEAST_LOG10, summed_trie
from relang.lm.language_model import LanguageModel
from relang.lm.ngrams import Backoff, NgramIndex
from relang.lm.tokens import BOS, EOS, SPECIALS, UNK, word_ids
from relang.text import DEFAULT_ORTHOGRAPHY, Orthography, Tokenizer

#: What words are made of in every orthography.
LETTER = regex.compile(r"[\p{L}\p{M}\u200c\u200d'·-]")
#: What is a word by itself in an orthography that ``splits_ideographs``.
IDEOGRAPH = regex.compile(r"[\p{Han}\p{Hiragana}]")

#: The range of what an estimated ``<unk>`` gets among the unigrams.
_LEAST_UNKNOWN = 0.02
_MOST_UNKNOWN = 0.7
#: The word model of a model that has none: every word is ``<unk>``.
_NO_WORDS = Backoff(SPECIALS, NgramIndex(len(SPECIALS)), [np.zeros(len(SPECIALS))], [])


@dataclass(frozen=True, eq=False)
class Stepper:
    """A model that is read a symbol at a time.

    Attributes
    ----------
    symbols
        The tokens of the character model under their own ids, then whatever else a text may hold. The last is ``""``,
        which stands for anything that ends a word.
    tokenizer
        Turns text into symbols.
    caches
        What its users derive from it, and keep with it.
    """

    symbols: list[str]
    tokenizer: Tokenizer
    arrays: StepperArrays
    caches: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def of_characters(cls, model: LanguageModel) -> "Stepper":
        """The stepper of a character model. A model of ``"letters"`` is a speller, with no words before it."""
        table = model.to_backoff()
        if model.tokenizer.word_sentences:
            return cls._of(table.words, model.tokenizer.of_characters(), word_weight=1, speller=table)
        return cls._of(table.words, model.tokenizer, word_weight=0, characters=table)

    @classmethod
    def of_words(cls, model: LanguageModel) -> "Stepper":
        """The stepper of a word model with its speller."""
        tokenizer = model.tokenizer.of_characters() if model.tokenizer.orthography else Tokenizer("characters:cased")
        symbols = [*SPECIALS, *sorted({*"".join(model.vocabulary), *string.digits})]
        return cls._of(symbols, tokenizer, word_weight=1, words=model, speller=model.speller.table)

    @classmethod
    def of_both(cls, words: LanguageModel, characters: LanguageModel, weight: float) -> "Stepper":
        """The stepper of a mixture, in which the words have a weight."""
        table = characters.to_backoff()
        return cls._of(table.words, characters.tokenizer, weight, words, words.speller.table, characters=table)

    @classmethod
    def _of(
        cls,
        tokens: Sequence[str],
        tokenizer: Tokenizer,
        word_weight: float,
        words: LanguageModel | None = None,
        speller: Backoff = _NO_WORDS,
        characters: Backoff = _NO_WORDS,
    ) -> "Stepper":
        """A stepper from the parts that a model has. ``tokens`` are its first symbols."""
        space = str(tokenizer.separator)
        symbols = [*tokens, *([] if space in tokens else [space]), ""]
        records = _symbol_records(symbols, tokenizer.orthography or DEFAULT_ORTHOGRAPHY, characters, speller, words)
        is_letter = records["code"] != NONE
        ends_word = ~is_letter[: len(characters.words)]
        ends_word[BOS] = False
        is_spelled = np.isin(np.arange(len(speller.words)), records["letter"])
        is_spelled[UNK] = False

        word_table = _NO_WORDS if words is None else words.to_backoff()
        spellings = [*[""] * FIRST_WORD, *word_table.words[FIRST_WORD:]]
        letters = np.frombuffer("".join(spellings).encode("utf-32-le", "surrogatepass"), "<i4").copy()
        letter_starts = offsets(np.fromiter(map(len, spellings), np.int64))
        arrays = StepperArrays(
            records,
            summed_trie(characters, ends_word),
            summed_trie(word_table, _is_made_of(records["code"], letters, letter_starts)),
            summed_trie(speller, is_spelled),
            letters,
            letter_starts,
            word_weight=float(word_weight),
            unknown_factor=_unknown_factor(word_table),
            unseen_letters=int(np.count_nonzero(records["letter"] == UNK)),
            known_only=False,
        )
        return cls(symbols, tokenizer, arrays)

    def with_word_weight(self, word_weight: float) -> "Stepper":
        """The same models in another mixture."""
        return Stepper(self.symbols, self.tokenizer, self.arrays._replace(word_weight=float(word_weight)))

    def with_known_words(self, words: LanguageModel) -> "Stepper":
        """The same mixture, in which only the words that its word model did not borrow are possible."""
        arrays = self.arrays
        is_known = _is_made_of(arrays.symbols["code"], arrays.letters, arrays.letter_starts)
        is_known[[words.word_ids[word] for word in words.borrowed_words]] = False
        trie = summed_trie(words.to_backoff(), is_known)
        return Stepper(self.symbols, self.tokenizer, arrays._replace(words=trie, known_only=True))

    @cached_property
    def ids(self) -> dict[str, int]:
        """The id of each symbol."""
        return {symbol: i for i, symbol in enumerate(self.symbols)}

    @property
    def space(self) -> int:
        return self.ids[str(self.tokenizer.separator)]

    @property
    def word_end(self) -> int:
        return len(self.symbols) - 1

    @cached_property
    def letters(self) -> Ints:
        """The symbols of which words are made."""
        return np.flatnonzero(self.arrays.symbols["code"] > 0)

    @cached_property
    def ideographs(self) -> Ints:
        """The symbols that are words by themselves."""
        others = np.flatnonzero(self.arrays.symbols["code"] == NONE)
        return others[[bool(IDEOGRAPH.match(self.symbols[i])) for i in others.tolist()]]

    @cached_property
    def letter_probs(self) -> dict[int, float]:
        """The probability of each of the `letters` without a context, from the likeliest down."""
        probs = self.probs_after(self.state_after([]), self.letters)[0]
        order = np.argsort(-probs, kind="stable")
        return dict(zip(self.letters[order].tolist(), probs[order].tolist(), strict=True))

    def ids_of(self, symbols: Iterable[str]) -> list[int]:
        """The ids of symbols. An unknown letter is ``<unk>``, and unknown punctuation is taken for a space."""
        ids = self.ids
        return [ids[symbol] if symbol in ids else UNK if LETTER.match(symbol) else self.space for symbol in symbols]

    def ids_of_text(self, text: str) -> list[int]:
        """The ids of a few characters. Those that the model has stay, since alone they may look like another script."""
        ids = []
        for character in text:
            known = [self.ids[form] for form in (character, character.lower()) if form in self.ids]
            if known or character.isspace():
                ids.append(known[0] if known else self.space)
            else:
                ids += self.ids_of(self.tokenizer(character))
        return ids

    def read(self, ids: Ints | Sequence[int]) -> tuple[NDArray[Any], Floats]:
        """The state after each symbol of a text, and the symbol's probability; 1 for ``<s>``."""
        states = np.zeros(1 + len(ids), STATE)
        probs = np.empty(len(ids))
        step_from(self.arrays, states, np.arange(len(ids)), np.array(ids, np.int64), probs)
        return states[1:], probs

    def state_after(self, ids: Sequence[int]) -> NDArray[Any]:
        """The state at the end of a text, as an array of one."""
        return self.read(ids)[0][-1:] if ids else np.zeros(1, STATE)

    def probs_after(self, states: NDArray[Any], ids: Ints) -> Floats:
        """The probability of each of the symbols ``ids`` (columns) in each of some states (rows)."""
        probs = np.empty((len(states), len(ids)))
        all_states = np.concatenate([states, np.empty(probs.size, STATE)])
        sources = np.arange(len(states)).repeat(len(ids))
        step_from(self.arrays, all_states, sources, np.tile(ids.astype(np.int64), len(states)), probs.reshape(-1))
        return probs


def _is_made_of(codes: Ints, letters: Ints, letter_starts: Ints) -> Bools:
    """Which tokens of a word model are words: those that have only letters with these code points."""
    others_before = np.append(0, np.cumsum(~np.isin(letters, codes)))
    is_word = np.diff(others_before[letter_starts]) == 0
    is_word[:FIRST_WORD] = False
    return is_word


def _symbol_records(
    symbols: list[str], rules: Orthography, characters: Backoff, speller: Backoff, words: LanguageModel | None
) -> NDArray[Any]:
    """A record of `SYMBOL` for each symbol. ``<unk>`` is a letter, with the code 0."""
    letter_ids = word_ids(speller.words)
    spells_numbers = words is not None and not words.tokenizer.collapses_numbers
    records = np.full(len(symbols), NONE, SYMBOL)
    for i, symbol in enumerate(symbols[:-1]):
        records["character"][i] = i if i < len(characters.words) else UNK
        if i == UNK or _is_letter(symbol, rules) or (spells_numbers and symbol.isdecimal()):
            records["code"][i] = 0 if i == UNK else ord(symbol)
            records["letter"][i] = letter_ids.get(symbol, UNK)
        elif words is not None and (len(symbol) == 1 or i == EOS):
            records["token"][i] = words.word_ids.get(words.tokenizer.as_token(symbol), NONE)
    return records


def _is_letter(symbol: str, rules: Orthography) -> bool:
    if len(symbol) != 1 or (rules.splits_ideographs and IDEOGRAPH.match(symbol)):
        return False
    return bool(LETTER.match(symbol)) or symbol in rules.other_letters + rules.extra_letters


def _unknown_factor(words: Backoff) -> float:
    """What turns a model's ``<unk>`` into the rate of unknown words.

    A model that was borrowed, or cut to a vocabulary, has counted that rate. Others treat ``<unk>`` as one more word of
    the uniform distribution below their unigrams, and it is the weight of that whole distribution that estimates it.
    """
    log10_probs = words.probs[0]
    if log10_probs[UNK] > np.median(log10_probs):
        return 1.0
    unknown = 10 ** max(float(np.float32(log10_probs[UNK])), LEAST_LOG10)
    return float(np.clip(unknown * len(log10_probs), _LEAST_UNKNOWN, _MOST_UNKNOWN) / unknown)
