"""``"subwords"``: pieces of words, from SentencePiece's unigram model (Kudo 2018)."""

import io
import math
import struct
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import filterfalse
from typing import Any

import regex

from relang.errors import OptionError
from relang.text.markers import MARKERS
from relang.text.orthography import Orthography, learn_orthography
from relang.text.tokenizers.base import Tokenizer
from relang.text.tokenizers.characters import normalised_chunks
from relang.text.tokenizers.function import WORD_START
from relang.text.tokenizers.orthographic import OrthographicTokenizer

#: The token for a ``▁`` in the text, as distinct from the mark at the start of a word.
LITERAL_WORD_START = f"<{WORD_START}>"

#: Pieces, beyond single characters, for each distinct word. Tuned on the dev sets of six languages with 400 to 11,000
#: training sentences, where 0.02 to 0.1 were within 2% of each other and more was worse.
_PIECES_PER_WORD_TYPE = 0.05
_MAX_PIECES = 8000
#: Pieces are learned from this many of the most frequent words, which bounds the time.
_MAX_TRAINING_WORDS = 50_000
_MAX_TRAINING_LENGTH = 64
_MAX_PIECE_LENGTH = 16

# What SentencePiece cannot be given: its own marks for a space and an unknown character, and what UTF-8 cannot hold.
_RESERVED = regex.compile(r"([▁▅\ufffd\ud800-\udfff])")
_PIECE = regex.compile(rf"[^\s\0\ud800-\udfff]{{1,{_MAX_PIECE_LENGTH}}}")


@dataclass(frozen=True, repr=False)
class Subwords(OrthographicTokenizer):
    """Pieces of lower-case words, with ``▁`` at the start of each word. A digit or an unseen character is a piece.

    Attributes
    ----------
    pieces
        Each piece with its log probability.
    """

    pieces: tuple[tuple[str, float], ...] = ()

    unit = "subword"
    default_order = 5
    standard_text = True
    markers = True

    def split_chunks(self, chunks: Sequence[str]) -> list[list[str]]:
        if not self.learned:
            raise OptionError(
                "tokenizer='subwords' has no pieces until it has learned them: pass a trained model's .tokenizer"
            )
        texts = normalised_chunks(chunks, self.orthography)
        return [[piece for word in text.split() for piece in self._split_word(word)] for text in texts]

    def _split_word(self, word: str) -> list[str]:
        if word in MARKERS:
            return [word]
        known = self._known
        tokens = []
        parts = _RESERVED.split(word)
        parts[0] = WORD_START + parts[0]
        for place, part in enumerate(parts):
            if place % 2:
                tokens.append(LITERAL_WORD_START if part == WORD_START else part)
                continue
            for piece in self._processor.encode(part, out_type=str):
                tokens += [piece] if piece in known else piece  # A run of unseen characters comes as one piece.
        return tokens

    def join(self, tokens: Iterable[str]) -> str:
        space = self.orthography.space
        tokens = (WORD_START + token if token in MARKERS else token for token in tokens)
        texts = (WORD_START if token == LITERAL_WORD_START else token.replace(WORD_START, space) for token in tokens)
        return "".join(texts).strip(space)

    def learn(self, chunk_counts: Mapping[str, int]) -> Tokenizer:
        if self.learned:
            return self
        rules = learn_orthography(chunk_counts)
        return replace(self, rules=rules, pieces=_learn_pieces(_training_words(chunk_counts, rules)))

    def same_tokens_as(self, other: Tokenizer) -> bool:
        return isinstance(other, Subwords) and self.pieces == other.pieces

    def to_data(self) -> dict[str, Any]:
        return super().to_data() | {"pieces": dict(self.pieces)} if self.learned else {"name": self.name}

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Tokenizer:
        if data.keys() == {"name"}:
            return cls(data["name"])
        pieces = tuple(dict(data["pieces"]).items())
        if not pieces or not all(_PIECE.fullmatch(piece) and -1e6 < score <= 0 for piece, score in pieces):
            raise ValueError("not pieces with their log probabilities")
        return cls(data["name"], Orthography.from_data(data["orthography"]), pieces)

    @cached_property
    def _known(self) -> frozenset[str]:
        return frozenset(piece for piece, _ in self.pieces)

    @cached_property
    def _processor(self) -> Any:
        from sentencepiece import SentencePieceProcessor

        return SentencePieceProcessor(model_proto=_model_proto(self.pieces))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.name, self.rules, self.pieces)


def _training_words(chunk_counts: Mapping[str, int], rules: Orthography) -> list[tuple[str, int]]:
    """The words, the most frequent first, with counts that repeating the text does not change."""
    counts: Counter[str] = Counter()
    for text, count in zip(normalised_chunks(list(chunk_counts), rules), chunk_counts.values(), strict=True):
        for word in filterfalse(MARKERS.__contains__, _RESERVED.sub(" ", text).split()):
            for start in range(0, len(word), _MAX_TRAINING_LENGTH):  # Some scripts have no spaces.
                counts[word[start : start + _MAX_TRAINING_LENGTH]] += int(count)
    repeats = math.gcd(*counts.values())
    ranked = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
    return [(word, count // repeats) for word, count in ranked]


def _learn_pieces(words: list[tuple[str, int]]) -> tuple[tuple[str, float], ...]:
    from sentencepiece import SentencePieceProcessor, SentencePieceTrainer

    if not words:
        return ((WORD_START, 0.0),)
    size = min(int(_PIECES_PER_WORD_TYPE * len(words)), _MAX_PIECES)
    words = words[:_MAX_TRAINING_WORDS]
    characters = len(set("".join(word for word, _ in words)))
    model = io.BytesIO()
    SentencePieceTrainer.train(
        sentence_iterator=(f"{word}\t{count}" for word, count in words),
        input_format="tsv",
        model_writer=model,
        vocab_size=characters + 2 + size,  # Also the word start and the unknown piece.
        hard_vocab_limit=False,
        character_coverage=1.0,
        max_sentencepiece_length=_MAX_PIECE_LENGTH,
        normalization_rule_name="identity",
        split_digits=True,
        bos_id=-1,
        eos_id=-1,
        unk_piece="\ufffd",
        num_threads=1,  # The sums, and so the pieces, depend on the number of threads.
        minloglevel=2,
    )
    trained = SentencePieceProcessor(model_proto=model.getvalue())
    ids = range(1, trained.get_piece_size())
    return tuple(sorted((trained.id_to_piece(i), min(round(trained.get_score(i), 4), 0.0)) for i in ids))


def _model_proto(pieces: Iterable[tuple[str, float]]) -> bytes:
    """A SentencePiece model, as ``sentencepiece_model.proto`` defines it, that has these pieces and changes no text.

    It is built from checked pieces, so that SentencePiece never parses bytes from a user's file.
    """

    def field(number: int, content: bytes) -> bytes:  # No content here reaches 128 bytes, so a length is one byte.
        return bytes([number << 3 | 2, len(content)]) + content

    unknown = field(1, field(1, b"<unknown character>") + b"\x18\x02")  # type = UNKNOWN
    known = (field(1, field(1, piece.encode()) + b"\x15" + struct.pack("<f", score)) for piece, score in pieces)
    normaliser = field(3, b"\x18\x00\x20\x00")  # add_dummy_prefix = remove_extra_whitespaces = false
    return unknown + b"".join(known) + normaliser
