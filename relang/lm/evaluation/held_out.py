"""A held-out text, normalised in one way, so that word, subword and character models pay for the same thing.

The normalised text is what the ``"words"`` tokenizer keeps: lower case, punctuation, and the place of each number but
not its digits. Any other tokenizer keeps a different text, which is then its own tokens.
"""

from dataclasses import replace
from functools import cached_property

import numpy as np

from relang._util.types import Floats, Ints
from relang.lm.distribution import Distribution
from relang.lm.evaluation.open_vocabulary import OpenScores, open_scores
from relang.lm.scoring import perplexity
from relang.lm.spelling import Speller
from relang.lm.tokens import BOS, EOS, SPECIALS, UNK, Encoded, encode, no_tokens, unescape
from relang.text import NUMBER, Corpus, OrthographicTokenizer, Tokenizer, learn_tokenizer, read_lines

#: What stands for each number in the text that a character or subword model reads.
_DIGIT = "0"
_BOUNDARIES = {SPECIALS[BOS], SPECIALS[EOS]}


def held_out_lines(corpus: Corpus, encoding: str | None, role: str) -> list[str]:
    """The lines of a dev or test text. One with nothing but white space is an error that names ``role``."""
    lines = list(read_lines(corpus, encoding, strip_gutenberg=True))
    if not any(map(str.strip, lines)):
        raise no_tokens(corpus, role)
    return lines


class HeldOut:
    """A dev or test text for the models that have one tokenizer.

    Attributes
    ----------
    text
        The tokens that such a model scores.

    Examples
    --------
    >>> import relang
    >>> model = relang.train(["En 1948, la ONU."], tokenizer="characters")
    >>> held_out = HeldOut(["En 2024, la UE."], model.tokenizer)
    >>> held_out.words, held_out.characters
    (7, 13)
    >>> held_out.perplexity(held_out.scores(model).log10_probs()) > 1
    True
    """

    def __init__(self, lines: list[str], tokenizer: Tokenizer, role: str = "the test text") -> None:
        self._lines = lines
        self._tokenizer = tokenizer
        self._role = role
        self._hides_digits = tokenizer.standard_text and not tokenizer.collapses_numbers
        rules = self._own_words.orthography if tokenizer.standard_text else None
        if rules and isinstance(tokenizer, OrthographicTokenizer):
            # The text decides which marks count, so that no model wins by leaving out what another pays for.
            tokenizer = tokenizer.with_optional_marks(rules.optional_marks)
        if self._hides_digits and tokenizer.orthography:
            lines = [tokenizer.orthography.patterns.number.sub(_DIGIT, line) for line in lines]
        self.text = encode(lines, tokenizer, role=role)

    @cached_property
    def _own_words(self) -> Tokenizer:
        """The tokenizer of words in the text's own orthography, which no model has a say in."""
        return learn_tokenizer(self._lines)

    @cached_property
    def _as_words(self) -> Encoded:
        return encode(self._lines, self._own_words, role=self._role)

    @property
    def _normalised(self) -> Encoded:
        return self._as_words if self._tokenizer.standard_text else self.text

    def is_same_text(self, other: "HeldOut") -> bool:
        """Whether another tokenizer keeps the same of this text, so that the two costs can be compared."""
        own = self._normalised
        others = other._normalised
        return own.words == others.words and np.array_equal(own.ids, others.ids)

    def take(self, lines: Ints) -> "HeldOut":
        """Some of the lines, read as they are in the whole text."""
        part = object.__new__(HeldOut)
        vars(part).update(
            _lines=[self._lines[line] for line in lines],
            _tokenizer=self._tokenizer,
            _hides_digits=self._hides_digits,
            _as_words=self._as_words.take(lines),
            text=self.text.take(lines),
        )
        return part

    @cached_property
    def line_words(self) -> Ints:
        """The number of words in each line, with each punctuation mark and each sentence end as one."""
        if self._tokenizer.word_sentences:
            return self.text.line_sums(self.text.ids == EOS)
        text = self._normalised if self._tokenizer.gives_words else self._as_words
        return text.line_sums(text.predicted)

    @property
    def words(self) -> int:
        return int(self.line_words.sum())

    @cached_property
    def characters(self) -> int:
        """The number of characters, with each ``<num>``, each space and each sentence end as one."""
        text = self._normalised
        if text is self.text and self._tokenizer.gives_characters:
            return int(text.predicted.sum())
        lengths = np.array([len(unescape(word).replace(NUMBER, _DIGIT)) for word in text.words])
        lengths[UNK] = 1
        lengths[[BOS, EOS]] = 0
        # A space or the line's end follows each chunk that has left a token.
        tokens = text.line_sums(lengths[text.ids] > 0)
        chunks = [sum(chunk not in _BOUNDARIES for chunk in line.split()) for line in self._lines]
        return int(lengths[text.ids].sum() + np.minimum(tokens, chunks).sum())

    def scores(self, model: Distribution, speller: Speller | None = None) -> OpenScores:
        """A model's scores of `text`, with an open vocabulary. ``speller`` replaces a word model's own."""
        if self._hides_digits and _DIGIT in self.text.words:
            return _scores_without_digits(model, self.text)
        return open_scores(model, self.text, speller)

    def perplexity(self, log10_probs: Floats) -> float:
        """The perplexity per word that the log10 probabilities of all the positions add up to."""
        return float(perplexity(log10_probs.sum(), self.words))

    def bits_per_character(self, log10_probs: Floats) -> float:
        """The same cost in bits per character."""
        return float(-log10_probs.sum() / np.log10(2) / self.characters)


def _scores_without_digits(model: Distribution, text: Encoded) -> OpenScores:
    """Charge for each number the probability of any digit, and for the next token its share among the non-digits."""
    is_digit = np.array([word.isdecimal() for word in model.words])
    digits = np.flatnonzero(is_digit)
    number = text.words.index(_DIGIT)
    places = np.flatnonzero(text.ids == number)
    if not len(digits) or not len(places):
        return open_scores(model, text)
    digit_probs = model.probs_instead(digits, text, places)
    # In the history of later tokens, the number is written as the digit that the model expects most.
    words = list(text.words)
    words[number] = model.words[digits[digit_probs.sum(axis=0).argmax()]]
    text = replace(text, words=words)
    scores = open_scores(model, text)
    scores.unscaled[places] = np.log10(model.mass(is_digit.astype(float), text, places))
    no_digit = 1 - model.mass(is_digit.astype(float), text, places + 1)
    scores.unscaled[places + 1] -= np.log10(no_digit)
    scores.unknown_probs[places + 1] /= no_digit
    return scores
