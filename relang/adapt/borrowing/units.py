"""What ``tokenizer=`` means to `borrow`: the words that are rewritten, and the tokens that are modelled."""

from collections.abc import Sequence
from dataclasses import dataclass

from relang.adapt.borrowing.blend import Blender, HybridBlender, PieceBlender, WordBlender
from relang.adapt.borrowing.texts import NewWords, Split
from relang.errors import OptionError
from relang.lm import word_list
from relang.lm.tokens import vocabulary_of
from relang.text import Corpus, Tokenizer, TokenizerLike, get_tokenizer, learn_tokenizer, with_true_unit

#: After the name of a tokenizer of words, this asks for one model of both units.
_AND_CHARACTERS = "+characters"


@dataclass(frozen=True)
class ModelUnit:
    """The tokenizers of one call, which have all learned from the target text.

    Attributes
    ----------
    words
        What finds the words.
    tokens
        What gives the model's tokens. In a model of both units, those are characters.
    saved
        What the model keeps: ``tokens``, but a user's function as it was given.
    """

    words: Tokenizer
    tokens: Tokenizer
    saved: Tokenizer
    is_hybrid: bool = False

    @classmethod
    def learn(cls, tokenizer: TokenizerLike, lines: list[str]) -> "ModelUnit":
        first, is_hybrid = parse_tokenizer(tokenizer)
        learned = learn_tokenizer(lines, first)
        if is_hybrid:
            characters = learn_tokenizer(lines, learned.of_characters())
            return cls(learned, characters, characters, is_hybrid=True)
        tokens = with_true_unit(learned, lines)
        return cls(tokens if tokens.gives_words else learn_tokenizer(lines, tokens.of_words()), tokens, learned)

    def read_vocabulary(self, vocabulary: Corpus, encoding: str | None) -> list[str]:
        """The tokens that ``vocabulary=`` lists. In a model of both units, they are its words."""
        return vocabulary_of(word_list(vocabulary, self.words if self.is_hybrid else self.tokens, encoding))

    def orders(self) -> list[int]:
        """Those to try. Longer n-grams help where they span more of a word, but those of words only add size."""
        first = self.tokens.default_order
        return [first] if self.tokens.gives_words else [first, first + 2, first + 4]

    def blender(
        self,
        splits: Sequence[Split],
        max_order: int,
        seed: int,
        vocabulary: Sequence[str] | None = None,
        new_words: NewWords = "auto",
        fits_speller: bool = True,
    ) -> Blender:
        """With a ``vocabulary`` no speller is fitted: the model must keep no trace of other words."""
        words = WordBlender(self.words, splits, vocabulary, seed, new_words, fits_speller and vocabulary is None)
        if self.is_hybrid:
            characters = PieceBlender(self.tokens, splits, None, seed, max_order)
            return HybridBlender(self.tokens, splits, None, seed, words, characters)
        return words if self.tokens.gives_words else PieceBlender(self.tokens, splits, vocabulary, seed, max_order)


def parse_tokenizer(tokenizer: TokenizerLike) -> tuple[Tokenizer, bool]:
    """The tokenizer that is named first, and whether characters are to be mixed with its words."""
    is_hybrid = isinstance(tokenizer, str) and tokenizer.endswith(_AND_CHARACTERS)
    first = get_tokenizer(str(tokenizer).removesuffix(_AND_CHARACTERS) if is_hybrid else tokenizer)
    if first.word_sentences:
        raise OptionError(f"tokenizer={first.name!r} models single words, but borrow models text: use 'characters'")
    if is_hybrid and not (first.gives_words and first.orthography):
        raise OptionError(f"tokenizer={tokenizer!r} is not a pair that mixes: use 'words+characters'")
    return first, is_hybrid
