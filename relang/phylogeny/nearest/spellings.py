"""A text's words in the spellings that `nearest` compares."""

import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import replace

import regex

from relang.phylogeny.letters import Sample, consonant_classes, line_samples, read_sample, respelled
from relang.text import DEFAULT_ORTHOGRAPHY, Corpus, spell_all

#: The spelling in which the texts are read. The others, an alphabet or ``CONSONANTS``, are derived from it.
AS_WRITTEN = "orthography"
PLAIN = "plain"
CONSONANTS = "consonants"

#: Kana, alone or with Chinese characters, are a script apart: a text is in it if this share of its letters are kana.
_JAPANESE_KANA_SHARE = 0.1
_KANA = regex.compile(r"[\p{Hiragana}\p{Katakana}]")
#: Katakana are read as hiragana, much as capitals are read as small letters. The bundled Japanese has none.
_TO_HIRAGANA = {code: code - (ord("ア") - ord("あ")) for code in range(ord("ァ"), ord("ヶ") + 1)}


def read_text(text: Corpus, encoding: str | None = None, role: str = "the text") -> Sample:
    """A text as written. A sentence is too short to learn an orthography from, so all are read by the same rules."""
    return _with_kana_folded(read_sample(text, AS_WRITTEN, encoding, role, DEFAULT_ORTHOGRAPHY))


def read_each_line(lines: Sequence[str]) -> list[Sample]:
    """`read_text` for each line. One without letters has no words."""
    return list(map(_with_kana_folded, line_samples(lines)))


def spelled(words: Collection[str], spelling: str) -> list[str]:
    """Words in an alphabet, or in consonant classes."""
    if spelling == CONSONANTS:
        return consonant_classes(spelled(words, PLAIN))
    return spell_all(list(words), spelling)


def _with_kana_folded(sample: Sample) -> Sample:
    if sample.script != "Han":
        return sample
    letters = "".join(sample.words)
    if len(_KANA.findall(letters)) < _JAPANESE_KANA_SHARE * len(letters):
        return sample
    folded = [unicodedata.normalize("NFKC", word).translate(_TO_HIRAGANA) for word in sample.words]
    return replace(sample, words=respelled(sample.words, folded), script="Japanese")
