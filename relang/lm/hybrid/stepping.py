"""The compiled step over one character, under a model of words, of characters, or of both.

A word is a run of letters. The character model says where one starts, and what follows it. Which word it is has

    p(word) = weight * (p_words(word) + p_words(<unk>) * p_speller(word)) + (1 - weight) * p_characters(word)

where ``p_words`` is taken among the words and ``<unk>``, without punctuation. Inside a word, each of the three terms is
the total over all the words that start with the letters so far.

A character model alone has the weight 0. A word model alone has the weight 1, and predicts the punctuation itself.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from relang._util.jit import inline_kernel, kernel
from relang._util.ragged import mix
from relang._util.types import Floats, Ints
from relang.lm.hybrid.summed_trie import SummedTrie, follow, mass, total_mass
from relang.lm.tokens import BOS, EOS, SPECIALS, UNK

STATE = np.dtype(
    [
        ("characters", "i8"),  # The state of the character model.
        ("history", "i8"),  # The state of the word model, before the present word.
        ("speller", "i8"),  # The state of the speller.
        ("length", "i8"),  # The letters of the present word so far; 0 between words.
        ("low", "i8"),  # The words from ``low`` to ``high - 1`` start with those letters.
        ("high", "i8"),
        # Given those letters, the chance that the word comes from each of the three. They add up to 1.
        ("from_words", "f8"),  # This one is yet to be multiplied by the mass of those words.
        ("from_speller", "f8"),
        ("from_characters", "f8"),
    ]
)
SYMBOL = np.dtype(
    [
        ("character", "i8"),  # Its id in the character model.
        ("code", "i8"),  # Its code point, if it is a letter.
        ("letter", "i8"),  # Its id in the speller, if it is a letter.
        ("token", "i8"),  # Its id in the word model, if it is no letter and is a token by itself.
    ]
)
#: What a symbol has in a field that does not apply to it.
NONE = -1
FIRST_WORD = len(SPECIALS)
#: What rounding leaves of the speller's probability for unseen letters is at least this.
_LEAST_UNSEEN = 1e-9


class StepperArrays(NamedTuple):
    """What `step` reads. The letters of word ``i`` are ``letters[letter_starts[i]:letter_starts[i + 1]]``."""

    symbols: NDArray[Any]
    #: Its members are the symbols that are no letters.
    characters: SummedTrie
    #: Its members are the words that are made of letters.
    words: SummedTrie
    #: Its members are the letters that are symbols.
    speller: SummedTrie
    letters: Ints
    letter_starts: Ints
    word_weight: float
    #: What the word model's ``<unk>`` is multiplied by.
    unknown_factor: float
    #: How many of the symbols are letters that the speller lacks. They share all that it leaves.
    unseen_letters: int
    #: Whether a word is impossible unless it is a member of ``words``.
    known_only: bool


@kernel
def step(model: StepperArrays, state: Any, symbol_id: int) -> float:
    """Move a record of `STATE` past a symbol, and return the symbol's probability."""
    symbol = model.symbols[symbol_id]
    if symbol_id == BOS:
        state.characters = follow(model.characters, np.int64(0), symbol_id)[0]
        state.history = follow(model.words, np.int64(0), symbol_id)[0]
        state.length = 0
        return 1.0
    if symbol.code != NONE:
        if state.length == 0:
            _start_word(model, state)
        return _add_letter(model, state, symbol)

    has_characters = model.word_weight < 1
    no_letter = total_mass(model.characters, state.characters) if has_characters else 1.0
    prob = _end_word(model, state, no_letter) if state.length else no_letter
    if has_characters and symbol.character != NONE:
        state.characters, symbol_prob = follow(model.characters, state.characters, symbol.character)
        prob *= symbol_prob / no_letter
    # The digits of a number are one token, and so is a run of dots.
    if symbol.token != NONE and symbol.token != model.words[state.history].token:
        state.history, token_prob = follow(model.words, state.history, symbol.token)
        if not has_characters:
            prob *= token_prob
    return prob


@inline_kernel
def _start_word(model: StepperArrays, state: Any) -> None:
    state.from_characters = 1 - model.word_weight
    if model.word_weight == 0:
        return
    state.low = FIRST_WORD
    state.high = len(model.letter_starts) - 1
    state.speller = follow(model.speller, np.int64(0), np.int64(BOS))[0]
    unknown = follow(model.words, state.history, np.int64(UNK))[1]
    if model.word_weight < 1:
        any_letter = 1 - total_mass(model.characters, state.characters)
        known = total_mass(model.words, state.history)
    else:
        any_letter = 1.0
        known = max(0.0, 1 - unknown)
    state.from_words = model.word_weight * any_letter / (known + model.unknown_factor * unknown)
    state.from_speller = state.from_words * model.unknown_factor * unknown


@inline_kernel
def _add_letter(model: StepperArrays, state: Any, symbol: Any) -> float:
    listed = 0.0
    if state.low < state.high:
        state.low = _first_word_from(model, state.low, state.high, state.length, symbol.code)
        state.high = _first_word_from(model, state.low, state.high, state.length, symbol.code + 1)
        if state.low < state.high:
            listed = state.from_words * mass(model.words, state.history, state.low, state.high)
    if model.known_only and listed == 0:
        state.length += 1
        return 0.0
    if model.word_weight > 0:
        after, letter_prob = follow(model.speller, state.speller, symbol.letter)
        if symbol.letter == UNK:
            ending = follow(model.speller, state.speller, np.int64(EOS))[1] if state.length else 0.0
            letter_prob = max(1 - total_mass(model.speller, state.speller) - ending, _LEAST_UNSEEN)
            letter_prob /= model.unseen_letters
        state.speller = after
        state.from_speller *= letter_prob
    if model.word_weight < 1:
        state.characters, character_prob = follow(model.characters, state.characters, symbol.character)
        state.from_characters *= character_prob
    prob = listed + state.from_speller + state.from_characters
    state.from_words = state.from_words / prob if listed else 0.0
    state.from_speller /= prob
    state.from_characters /= prob
    state.length += 1
    return prob


@inline_kernel
def _end_word(model: StepperArrays, state: Any, no_letter: float) -> float:
    """The probability that the present word ends here. The word joins the history."""
    word = np.int64(UNK)
    listed = 0.0
    if state.low < state.high and model.letter_starts[state.low + 1] - model.letter_starts[state.low] == state.length:
        word = state.low
        listed = state.from_words * mass(model.words, state.history, word, word + 1)
    spelled = state.from_speller * follow(model.speller, state.speller, np.int64(EOS))[1]
    prob = listed + spelled + state.from_characters * no_letter
    state.history = follow(model.words, state.history, word)[0]
    state.speller = state.length = state.low = state.high = 0
    state.from_words = state.from_speller = state.from_characters = 0.0
    return 0.0 if model.known_only and listed == 0 else prob


@inline_kernel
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
def state_hash(state: Any) -> int:
    """A number that two states share if they give all that may follow the same probability, to nine places."""
    chances = np.int64(state.from_speller * 1e9) << 32 | np.int64(state.from_characters * 1e9)
    contexts = mix(mix(np.int64(0), state.characters << 32 | state.speller), state.history)
    return mix(mix(contexts, state.length << 32 | state.low), chances)


@kernel
def step_from(model: StepperArrays, states: NDArray[Any], sources: Ints, symbols: Ints, probs: Floats) -> None:
    """Fill the end of ``states``: each new state is the one at its entry of ``sources``, moved past its symbol."""
    first = len(states) - len(symbols)
    for i in range(len(symbols)):
        states[first + i] = states[sources[i]]
        probs[i] = step(model, states[first + i], symbols[i])
