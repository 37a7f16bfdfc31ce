"""A language's text in the form in which a transliterator looks words up."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from relang.adapt.transliteration.learning.names import find_names
from relang.adapt.transliteration.word_forms import WordForms
from relang.lm.tokens import SPECIALS, Encoded, retokenized, unescape
from relang.text import DEFAULT_ORTHOGRAPHY, Tokenizer, is_word

#: Apostrophes are joints if at least this share of the words that have one hold another word.
_MIN_SHARE_OF_JOINTS = 0.25
#: Fewer words with an apostrophe may well be foreign ones.
_MIN_WORDS = 5
#: Elisions are split off if the related text has this many times more apostrophes inside words than the target text.
_MORE_APOSTROPHES = 3


@dataclass(frozen=True, eq=False)
class WordText:
    """A text as lower-case words with the punctuation split off, how they are written, and which are names."""

    words: Encoded
    forms: WordForms
    names: Collection[str]

    @classmethod
    def of(cls, text: Encoded, tokenizer: Tokenizer, lines: Iterable[str] = ()) -> "WordText":
        """The text that a learned tokenizer of words has encoded. Its ``lines``, with their capitals, show the names.

        The orthography is the tokenizer's. It is learned here only if that takes the text as it is.
        """
        if not tokenizer.standard_text:
            counts = zip(text.words[len(SPECIALS) :], text.word_frequencies()[len(SPECIALS) :].tolist(), strict=True)
            tokenizer = tokenizer.of_words().learn({unescape(word): count for word, count in counts})
            text = retokenized(text, tokenizer)
        orthography = tokenizer.orthography or DEFAULT_ORTHOGRAPHY
        return cls(text, WordForms(orthography), find_names(lines, orthography))

    def apostrophe_is_letter(self) -> bool:
        """Whether the apostrophes inside words are letters (*o'qituvchi*), and not joints (*dell'anno*)."""
        words = set(self.words.words)
        parts = [word.split("'") for word in self._words_with_apostrophe()]
        joints = sum(any(len(part) > 2 and part in words for part in word) for word in parts)
        return len(parts) >= _MIN_WORDS and joints < _MIN_SHARE_OF_JOINTS * len(parts)

    def elisions(self, target: "WordText") -> set[str]:
        """Beginnings such as *dell'* that stand before several words, if the target has far fewer apostrophes."""
        if self._apostrophe_rate() <= _MORE_APOSTROPHES * target._apostrophe_rate() or self.apostrophe_is_letter():
            return set()
        beginnings = Counter(word[: word.index("'", 1) + 1] for word in self._words_with_apostrophe())
        return {beginning for beginning, count in beginnings.items() if count > 1}

    def _words_with_apostrophe(self) -> list[str]:
        return [word for word in self.words.words if "'" in word[1:-1] and is_word(word, self.forms.orthography)]

    def _apostrophe_rate(self) -> float:
        has_one = ["'" in word[1:-1] for word in self.words.words]
        return self.words.word_frequencies()[has_one].sum() / len(self.words.ids)


def split_elisions(text: Encoded, elisions: set[str]) -> Encoded:
    """The text with those beginnings as words of their own."""

    def split(word: str) -> list[str]:
        cut = word.find("'", 1, -1) + 1
        return [word[:cut], word[cut:]] if word[:cut] in elisions else [word]

    return retokenized(text, split) if elisions else text
