"""`learn_transliterator`."""

from collections.abc import Sequence

from scipy import sparse

from relang._util.progress import progress_bar
from relang.adapt.transliteration import Transliterator
from relang.adapt.transliteration.learning.learner import ROUNDS, Learner
from relang.adapt.transliteration.learning.pivot import Bitext, pivot_translations
from relang.adapt.transliteration.learning.rewriting import plain_words, split_elisions
from relang.adapt.transliteration.learning.target import Target
from relang.adapt.transliteration.learning.word_list import WordList, read_word_list
from relang.errors import OptionError, check_integer
from relang.lm import Encoded, Encoder, concatenate, encode
from relang.lm.encoding import no_tokens
from relang.text import Corpus, Parallel, Tokenizer, TokenizerLike, batches
from relang.text.tokenizers import word_tokenizer


def learn_transliterator(
    target: Corpus,
    *,
    related: Corpus,
    rules: Transliterator | None = None,
    word_list: WordList | None = None,
    parallel: tuple[Parallel, Parallel] | None = None,
    tokenizer: TokenizerLike = "words",
    encoding: str | None = None,
    seed: int = 0,
    progress: bool = True,
) -> Transliterator:
    """Learn to rewrite a related language as the target language, from any text in each, in any script.

    Each related word gets the target word, or pair of words, that best matches its spelling, its frequency and its
    neighbours. Letter rules, learned from the cognates among them, spell all other words.

    Parameters
    ----------
    target, related
        Text in the two languages. Neither needs to translate the other.
    rules
        A transliterator to start from. Its dictionary and letter rules are kept, and more of both are added.
    word_list
        Translations that are known: a mapping, pairs, or the ``Path`` of a file with a related word and its
        translation on each line. Of several translations for one word, the commonest in ``target`` is taken.
    parallel
        ``(Parallel(third, target), Parallel(third, related))``: translations of different sentences from one shared
        language. They tell words that translate each other from those that only look or behave alike.
    tokenizer
        What splits a line into words. Capitals and punctuation are set aside in any case.
    encoding
        The encoding of the files.
    seed
        For sampling a large related text.
    progress
        Whether to show a progress bar.

    Examples
    --------
    >>> from relang.datasets import udhr
    >>> texts = udhr(["es", "pt"])
    >>> learn_transliterator(texts["es"], related=texts["pt"])("Direito, educação e liberdade")
    'Derecho, educación y libertad'
    """
    chosen = word_tokenizer(tokenizer)
    check_integer("seed", seed, 0)
    if rules is not None and not isinstance(rules, Transliterator):
        raise OptionError(f"rules= must be a Transliterator, not {type(rules).__name__}: see Transliterator.load")
    translations = {} if word_list is None else read_word_list(word_list, encoding)
    bitexts = None if parallel is None else _read_parallel(parallel, chosen, encoding)
    target_text = encode(target, chosen, encoding, role="the target text", progress=progress)
    related_text = encode(related, chosen, encoding, role="the related text", progress=progress)
    given = _with_translations(rules or Transliterator(), translations, plain_words(target_text, chosen))
    return learn(target_text, related_text, chosen, given, bitexts, seed=seed, progress=progress)[0]


def learn(
    target: Encoded,
    related: Encoded,
    tokenizer: Tokenizer,
    given: Transliterator,
    bitexts: Sequence[Bitext] | None = None,
    *,
    seed: int,
    progress: bool,
) -> tuple[Transliterator, dict[str, str]]:
    """The transliterator for two encoded texts, and what the related text's punctuation marks should become."""
    target = plain_words(target, tokenizer)
    related = split_elisions(plain_words(related, tokenizer), target)
    units = Target(target)
    shape = (len(related.words), len(units.names))
    hints = sparse.coo_array(shape)
    with progress_bar(label="learning to transliterate", show=progress, total=ROUNDS, unit="rounds") as bar:
        if bitexts:
            related_pairs = Bitext(bitexts[1].shared, split_elisions(bitexts[1].own, target))
            hints = pivot_translations(bitexts[0], related_pairs, target.words, related.words)
            hints.resize(shape)
        learner = Learner(units, related, given, hints, seed)
        for number in range(ROUNDS):
            learner.round(number)
            bar.update()
    return learner.result()


def _with_translations(rules: Transliterator, translations: dict[str, list[str]], target: Encoded) -> Transliterator:
    counts = dict(zip(target.words, target.word_frequencies().tolist(), strict=True))

    def frequency(translation: str) -> int:
        return min(counts.get(word, 0) for word in translation.split())

    return rules.with_words({word: max(options, key=frequency) for word, options in translations.items()})


def _read_parallel(parallel: object, tokenizer: Tokenizer, encoding: str | None) -> list[Bitext]:
    if not (isinstance(parallel, tuple | list) and [isinstance(side, Parallel) for side in parallel] == [True, True]):
        raise OptionError("parallel= must be (Parallel(third, target), Parallel(third, related))")
    bitexts = []
    for pairs in parallel:
        sides = [_encode_lines(side, tokenizer) for side in zip(*pairs.with_default_encoding(encoding), strict=True)]
        if not sides or not all(len(side.ids) for side in sides):
            raise no_tokens(pairs, "a side of parallel=")
        bitexts.append(Bitext(*sides))
    return bitexts


def _encode_lines(lines: Sequence[str], tokenizer: Tokenizer) -> Encoded:
    """Encode every line, so that two sides stay aligned."""
    return plain_words(concatenate(list(map(Encoder(tokenizer).encode, batches(lines)))), tokenizer)
