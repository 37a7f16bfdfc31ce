"""``"letters"``: each word as a sentence of letters."""

from collections.abc import Iterable, Sequence
from itertools import chain, islice

from relang.text.alphabets import ALPHABETS, spell_all, words_of_chunks
from relang.text.tokenizers.orthographic import OrthographicTokenizer


class Letters(OrthographicTokenizer):
    """Case-folded letters and marks. ``"letters:plain"`` and the like write them in a coarser alphabet."""

    unit = "letter"
    default_order = 6
    word_sentences = True

    @property
    def alphabet(self) -> str:
        return self.name.partition(":")[2] or ALPHABETS[0]

    def __call__(self, line: str) -> list[str]:
        return [letter for word in self.sentences(line) for letter in word]

    def split_chunks(self, chunks: Sequence[str]) -> list[list[str]]:
        words = words_of_chunks(chunks, self.orthography)
        alphabet = self.alphabet
        if alphabet == ALPHABETS[0]:
            return words
        spelled = iter(spell_all(list(chain.from_iterable(words)), alphabet))
        return [list(filter(None, islice(spelled, len(piece)))) for piece in words]

    def sentences(self, line: str) -> list[list[str]]:
        return [list(word) for piece in self.split_chunks(line.split()) for word in piece]

    def join(self, tokens: Iterable[str]) -> str:
        word = "".join(tokens)
        return word.replace("v", "a") if self.alphabet == "cv" else word  # The letter v is a consonant.
