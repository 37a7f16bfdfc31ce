"""Which words are exported, and to which format."""

from collections.abc import Callable, Mapping
from itertools import chain, islice
from pathlib import Path

import numpy as np

from relang._util.types import Floats
from relang.errors import OptionError, check_choice, check_integer
from relang.files import PathLike, Source, check_output, descriptor_of, format_of, write_lines, write_text
from relang.lm import HybridModel, LanguageModel
from relang.lm.tokens import EOS, as_written
from relang.tasks.exports.frequencies import expected_frequencies
from relang.tasks.exports.keyboards import aosp_header, aosp_lines, fits_aosp, fits_keyman, keyman_lines
from relang.tasks.exports.lexicon import LabelSpelling
from relang.tasks.labels import LabelList
from relang.text import gives_subwords, is_word
from relang.text.reading import sources_of

#: Each format, with the kinds of file that its name may stand for.
_FILE_KINDS = {"keyman": ["tsv", "text"], "aosp": ["text"], "lexicon": ["text"], "words": ["text"]}
_FORMAT_OF_ENDING = {".tsv": "keyman", ".combined": "aosp", ".lexicon": "lexicon", ".lex": "lexicon"}
#: BCP 47's code for a language that is not named.
_NO_LOCALE = "und"
#: Enough of a model's own text to hold a word that was split, if it has subwords.
_SAMPLED_LINES = 30
_SAMPLED_TOKENS = 30


def export(
    model: LanguageModel,
    path: PathLike,
    format: str | None,
    *,
    borrowed: bool,
    max_words: int | None,
    locale: str | None,
    labels: LabelList | None,
) -> int:
    """See `LanguageModel.export`."""
    sources = model.sources.union(sources_of([labels]) if isinstance(labels, Path) else ())
    format = _checked_format(path, format, sources)
    if locale is not None and format != "aosp":
        raise OptionError("locale= is for format='aosp'")
    if labels is not None and format != "lexicon":
        raise OptionError("labels= is for format='lexicon'")
    limit = None if max_words is None else check_integer("max_words", max_words, 1)
    if isinstance(model, HybridModel):
        model = model.word_model
    if not _has_whole_words(model):
        raise OptionError("the model's tokens are not whole words: export one with tokenizer='words'")

    frequencies = expected_frequencies(model.to_backoff())
    words = _words_by_frequency(model, frequencies.of_words, borrowed)
    if format == "lexicon":
        return _write_lexicon(model, path, words, labels, limit, sources)
    if format == "words":
        words = _chosen(words, bool, limit)
        written = as_written(model.words)
        lines = iter([written[word_id] for word_id in words])
    elif format == "keyman":
        words = _chosen(_with_capitals(model, words), fits_keyman, limit)
        lines = keyman_lines(words, frequencies)
    else:
        words = _chosen(_with_capitals(model, words), fits_aosp, limit)
        lines = chain([aosp_header(_NO_LOCALE if locale is None else locale)], aosp_lines(words, frequencies))
    write_lines(path, lines)
    return len(words)


def _checked_format(path: PathLike, format: str | None, sources: frozenset[Source]) -> str:
    check_output(path, ["text", "tsv"], sources)
    ending = Path(path).suffix.lower()
    if ending == ".dict":
        raise OptionError(f"cannot write {path}: Android's dicttool makes that file, from an exported .combined")
    if format is None and ending not in _FORMAT_OF_ENDING:
        raise OptionError(f"the name {path} does not say what to write: give format=, one of {', '.join(_FILE_KINDS)}")
    format = _FORMAT_OF_ENDING[ending] if format is None else format
    check_choice("format", format, list(_FILE_KINDS))
    format_of(Path(path), _FILE_KINDS[format])
    return format


def _has_whole_words(model: LanguageModel) -> bool:
    """A function may give subwords, which shows only on text: here, the model's own."""
    tokenizer = model.tokenizer
    if tokenizer.function is None:
        return tokenizer.gives_words
    return not gives_subwords(tokenizer, model.sample(_SAMPLED_LINES, max_tokens=_SAMPLED_TOKENS))


def _words_by_frequency(model: LanguageModel, frequencies: Floats, borrowed: bool) -> dict[int, str]:
    """The words by id, commonest first, without punctuation, numbers and markers."""
    left_out = set(() if borrowed else model.borrowed_words)
    orthography = model.tokenizer.orthography
    ranked = ((word_id, model.words[word_id]) for word_id in np.argsort(-frequencies, kind="stable").tolist())
    return {i: word for i, word in ranked if i > EOS and word not in left_out and is_word(word, orthography)}


def _with_capitals(model: LanguageModel, words: Mapping[int, str]) -> dict[int, str]:
    usual = {model.tokenizer.as_token(form): form for form in model.capitals}
    return {word_id: usual.get(word, word) for word_id, word in words.items()}


def _chosen(words: Mapping[int, str], fits: Callable[[str], object], limit: int | None) -> dict[int, str]:
    """The first ``limit`` of the words that a format can hold."""
    chosen = dict(islice(((word_id, word) for word_id, word in words.items() if fits(word)), limit))
    if not chosen:
        raise OptionError("the model has no word that can be written in this format, or with these labels")
    return chosen


def _write_lexicon(
    model: LanguageModel,
    path: PathLike,
    words: Mapping[int, str],
    labels: LabelList | None,
    limit: int | None,
    sources: frozenset[Source],
) -> int:
    """Write a word and its labels on each line, and beside that file the labels."""
    path = Path(path)
    if descriptor_of(path) is not None:
        raise OptionError("a lexicon comes with a file of tokens: give the name of a file")
    tokens_path = path.with_suffix(".tokens.txt")
    check_output(tokens_path, ["text"], sources)
    if labels is None:
        spell = LabelSpelling.of_words(_chosen(words, bool, limit).values())
    else:
        spell = LabelSpelling.of_labels(labels, model.tokenizer)
    words = _chosen(words, spell, limit)
    written = as_written(model.words)  # The decoder looks the words up in the model's own file.
    with write_text(path) as file:
        file.writelines(f"{written[word_id]}\t{' '.join(spell(word))}\n" for word_id, word in words.items())
        write_lines(tokens_path, spell.tokens)
    return len(words)
