"""Reading a text a character at a time under a model of words, of characters, or of both.

A word is a run of letters. The character model says where one starts, and what follows it. Which word it is has

    p(word) = weight * p_words(word) + (1 - weight + weight * p_words(<unk>)) * p_characters(word)

where ``p_words`` is taken among the words and ``<unk>``, without punctuation. Inside a word, each model gives the total
of all the words that start with the letters so far.

A character model alone has the weight 0. A word model alone has its speller in place of the character model.
"""

import string
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray

from relang._util.arrays import offsets
from relang._util.jit import kernel
from relang._util.types import Floats, Ints
from relang.lm.hybrid.summed_trie import SummedTrie, follow, mass, summed_trie
from relang.lm.language_model import LanguageModel
from relang.lm.ngrams import Backoff, NgramIndex
from relang.lm.tokens import BOS, EOS, SPECIALS, UNK
from relang.text import DEFAULT_ORTHOGRAPHY, Tokenizer

STATE = np.dtype(
    [
        ("characters", "i8"),  # The state of the character model.
        ("history", "i8"),  # The state of the word model, before the present word.
        ("length", "i8"),  # The letters of the present word so far; 0 between words.
        ("low", "i8"),  # The words from ``low`` to ``high - 1`` start with those letters.
        ("high", "i8"),
        ("listed", "f8"),  # Times the mass of those words, the chance that the word comes from the word model.
        ("spelled", "f8"),  # The chance that it comes from the character model.
    ]
)
_SYMBOL = np.dtype(
    [
        ("character", "i8"),  # Its id in the character model.
        ("code", "i8"),  # Its code point, if it is a letter.
        ("token", "i8"),  # Its id in the word model, if it is a token there by itself.
    ]
)
_NONE = -1
_FIRST_WORD = len(SPECIALS)
_LEAST_PROB = 1e-200

_LETTER = regex.compile(r"[\p{L}\p{M}\u200c\u200d'·-]")
_IDEOGRAPH = regex.compile(r"[\p{Han}\p{Hiragana}]")
_NO_WORDS = Backoff(SPECIALS, NgramIndex(len(SPECIALS)), [np.zeros(len(SPECIALS))], [])


class StepperArrays(NamedTuple):
    """What `step` reads. The letters of word ``i`` are ``letters[letter_starts[i]:letter_starts[i + 1]]``."""

    symbols: NDArray[Any]
    characters: SummedTrie
    words: SummedTrie
    letters: Ints
    letter_starts: Ints
    word_weight: float
    #: Whether the character model is a speller, for which each word is a sentence.
    is_speller: bool
    #: Whether a word that the word model does not count is impossible.
    listed_only: bool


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
    def of(
        cls, words: LanguageModel | None, characters: LanguageModel | None, word_weight: float, known_only: bool = False
    ) -> "Stepper":
        """The stepper of one or two models. With ``known_only``, only the word model's own words are possible."""
        word_table = _NO_WORDS if words is None else words.to_backoff()
        if characters is not None:
            table = characters.to_backoff()
            is_speller = characters.tokenizer.word_sentences
            tokenizer = characters.tokenizer.of_characters() if is_speller else characters.tokenizer
            others = ""
        else:
            assert words is not None
            table = words.speller.table
            is_speller = True
            tokenizer = _character_tokenizer(words)
            others = "".join(word_table.words[_FIRST_WORD:]) + string.digits
        missing = sorted({*others, str(tokenizer.separator)}.difference(table.words))
        symbols = [*table.words, *missing, ""]
        described = _described(symbols, len(table.words), is_speller, tokenizer, words)

        spellings = ["", "", "", *word_table.words[_FIRST_WORD:]]
        letters = np.frombuffer("".join(spellings).encode("utf-32-le", "surrogatepass"), "<i4").copy()
        letter_starts = offsets(np.fromiter(map(len, spellings), np.int64))
        others_before = offsets(~np.isin(letters, described["code"]))
        is_word = np.diff(others_before[letter_starts]) == 0
        is_word[[BOS, EOS]] = False
        if known_only and words is not None:
            is_word[[words.word_ids[word] for word in words.borrowed_words]] = False
        ends_word = described["code"][: len(table.words)] == _NONE
        ends_word[BOS] = False
        if is_speller:
            ends_word = np.arange(len(table.words)) == EOS
        tries = summed_trie(table, ends_word), summed_trie(word_table, is_word)
        arrays = StepperArrays(described, *tries, letters, letter_starts, float(word_weight), is_speller, known_only)
        return cls(symbols, tokenizer, arrays)

    def with_word_weight(self, word_weight: float) -> "Stepper":
        """The same models in another mixture."""
        return Stepper(self.symbols, self.tokenizer, self.arrays._replace(word_weight=float(word_weight)))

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
    def letter_probs(self) -> dict[int, float]:
        """The probability of each of the `letters` without a context, from the likeliest down."""
        probs = self.probs_after(self.state_after([]), self.letters)[0]
        order = np.argsort(-probs, kind="stable")
        return dict(zip(self.letters[order].tolist(), probs[order].tolist(), strict=True))

    def ids_of(self, symbols: Iterable[str]) -> list[int]:
        """The ids of symbols. An unknown letter is ``<unk>``, and unknown punctuation is taken for a space."""
        ids = self.ids
        return [ids[symbol] if symbol in ids else UNK if _LETTER.match(symbol) else self.space for symbol in symbols]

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
        _step_from(self.arrays, states, np.arange(len(ids)), np.array(ids, np.int64), probs)
        return states[1:], probs

    def state_after(self, ids: Sequence[int]) -> NDArray[Any]:
        """The state at the end of a text, as an array of one."""
        return self.read(ids)[0][-1:] if ids else np.zeros(1, STATE)

    def probs_after(self, states: NDArray[Any], ids: Ints) -> Floats:
        """The probability of each of the symbols ``ids`` (columns) in each of some states (rows)."""
        probs = np.empty((len(states), len(ids)))
        all_states = np.concatenate([states, np.empty(probs.size, STATE)])
        sources = np.arange(len(states)).repeat(len(ids))
        _step_from(self.arrays, all_states, sources, np.tile(ids.astype(np.int64), len(states)), probs.reshape(-1))
        return probs


def _character_tokenizer(words: LanguageModel) -> Tokenizer:
    """The tokenizer that gives the letters of a word model's tokens."""
    if words.tokenizer.orthography is not None:
        return words.tokenizer.of_characters()
    return Tokenizer("characters:cased")


def _described(
    symbols: list[str], known: int, is_speller: bool, tokenizer: Tokenizer, words: LanguageModel | None
) -> NDArray[Any]:
    """What each symbol is to the two models. The character model has the first ``known`` of them."""
    rules = tokenizer.orthography or DEFAULT_ORTHOGRAPHY
    more_letters = rules.other_letters + rules.extra_letters
    described = np.full(len(symbols), _NONE, _SYMBOL)
    for i, symbol in enumerate(symbols[:-1]):
        stands_alone = rules.splits_ideographs and _IDEOGRAPH.match(symbol)
        is_letter = len(symbol) == 1 and (_LETTER.match(symbol) or symbol in more_letters) and not stands_alone
        described["character"][i] = i if i < known else UNK
        if is_letter or i == UNK:
            described["code"][i] = ord(symbol) if is_letter else 0
            continue
        if is_speller:
            described["character"][i] = EOS
        if words is not None and (len(symbol) == 1 or i == EOS):
            described["token"][i] = words.word_ids.get(words.tokenizer.as_token(symbol), _NONE)
    return described


@kernel
def _first_word_from(model: StepperArrays, low: int, high: int, place: int, code: int) -> int:
    """The first of some words whose letter at ``place`` is at least ``code``."""
    while low < high:
        middle = (low + high) >> 1
        position = model.letter_starts[middle] + place
        if position >= model.letter_starts[middle + 1] or model.letters[position] < code:
            low = middle + 1
        else:
            high = middle
    return low


@kernel
def _word_end_prob(model: StepperArrays, state: Any) -> float:
    """The character model's probability of anything but a letter."""
    return mass(model.characters, state.characters, np.int64(0), np.int64(model.characters[1].children - 1))


@kernel
def _start_word(model: StepperArrays, state: Any) -> None:
    state.low = _FIRST_WORD
    state.high = len(model.letter_starts) - 1
    state.listed = 0.0
    state.spelled = 1.0
    if model.word_weight > 0:
        unknown = follow(model.words, state.history, np.int64(UNK))[1]
        # A speller knows nothing of punctuation, so there the word model keeps its own odds of a word.
        total = 1.0 if model.is_speller else mass(model.words, state.history, np.int64(UNK), state.high)
        state.listed = model.word_weight / total * (1 - _word_end_prob(model, state))
        state.spelled = 1 - model.word_weight * (1 - unknown / total)


@kernel
def _add_letter(model: StepperArrays, state: Any, code: int, letter_prob: float) -> float:
    prob = state.spelled * letter_prob
    listed_prob = 0.0
    if state.low < state.high:
        state.low = _first_word_from(model, state.low, state.high, state.length, code)
        state.high = _first_word_from(model, state.low, state.high, state.length, code + 1)
        if state.low < state.high:
            listed_prob = state.listed * mass(model.words, state.history, state.low, state.high)
    state.length += 1
    if listed_prob + prob < _LEAST_PROB or (model.listed_only and listed_prob == 0):
        return 0.0
    state.listed /= listed_prob + prob
    state.spelled = prob / (listed_prob + prob)
    return listed_prob + prob


@kernel
def _end_word(model: StepperArrays, state: Any, word_end_prob: float) -> float:
    """The probability that the present word ends here. The word joins the history."""
    word = np.int64(UNK)
    listed_prob = 0.0
    if state.low < state.high and model.letter_starts[state.low + 1] - model.letter_starts[state.low] == state.length:
        word = state.low
        listed_prob = state.listed * mass(model.words, state.history, word, word + 1)
    prob = 0.0 if model.listed_only and listed_prob == 0 else listed_prob + state.spelled * word_end_prob
    state.history = follow(model.words, state.history, word)[0]
    state.length = state.low = state.high = 0
    state.listed = state.spelled = 0.0
    return prob


@kernel
def step(model: StepperArrays, state: Any, symbol_id: int) -> float:
    """Move a record of `STATE` past a symbol, and return the symbol's probability."""
    symbol = model.symbols[symbol_id]
    if symbol_id == BOS:
        state.characters = follow(model.characters, np.int64(0), symbol_id)[0]
        state.history = follow(model.words, np.int64(0), symbol_id)[0]
        state.length = 0
        return 1.0
    if symbol.code != _NONE:
        if state.length == 0:
            _start_word(model, state)
        state.characters, prob = follow(model.characters, state.characters, symbol.character)
        return _add_letter(model, state, symbol.code, prob)

    word_end_prob = _word_end_prob(model, state)
    prob = _end_word(model, state, word_end_prob) if state.length else 1.0 if model.is_speller else word_end_prob
    if model.is_speller:
        state.characters = follow(model.characters, np.int64(0), np.int64(BOS))[0]
    elif symbol.character != _NONE:
        state.characters, symbol_prob = follow(model.characters, state.characters, symbol.character)
        prob *= symbol_prob / word_end_prob
    # The digits of a number are one token, and so is a run of dots.
    if symbol.token != _NONE and symbol.token != model.words[state.history].token:
        state.history, token_prob = follow(model.words, state.history, symbol.token)
        if model.is_speller:
            prob *= token_prob
    return prob


@kernel
def _step_from(model: StepperArrays, states: NDArray[Any], sources: Ints, symbols: Ints, probs: Floats) -> None:
    """Fill the end of ``states``: each new state is the one at its entry of ``sources``, moved past its symbol."""
    first = len(states) - len(symbols)
    for i in range(len(symbols)):
        states[first + i] = states[sources[i]]
        probs[i] = step(model, states[first + i], symbols[i])
