"""`learn_transliterator`."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from scipy import sparse

from relang._util.progress import progress_bar
from relang.adapt.transliteration.learning.assembly import assemble
from relang.adapt.transliteration.learning.learner import ROUNDS, Learner
from relang.adapt.transliteration.learning.pivot import PivotText, pivot_translations
from relang.adapt.transliteration.learning.units import Units
from relang.adapt.transliteration.learning.word_list import WordList, read_word_list
from relang.adapt.transliteration.learning.word_text import WordText, split_elisions
from relang.adapt.transliteration.letter_rules import LetterRules
from relang.adapt.transliteration.rule_set import RuleSet, check_confidence
from relang.adapt.transliteration.transliterator import Transliterator
from relang.errors import OptionError, check_integer
from relang.lm.tokens import Encoder, concatenate, encode_training, no_tokens
from relang.text import (
    Corpus,
    Parallel,
    Tokenizer,
    TokenizerLike,
    batches,
    get_tokenizer,
    gives_subwords,
    read_lines,
    rereadable,
)
from relang.text.reading import reads_files

#: By default, an entry must be more likely right than wrong.
MIN_CONFIDENCE = 0.5
#: So many lines show whether a function gives subwords.
_SAMPLE_LINES = 200


@reads_files()
def learn_transliterator(
    target: Corpus,
    *,
    related: Corpus,
    rules: Transliterator | None = None,
    word_list: WordList | None = None,
    parallel: tuple[Parallel, Parallel] | None = None,
    min_confidence: float = MIN_CONFIDENCE,
    tokenizer: TokenizerLike = "words",
    encoding: str | None = None,
    seed: int = 0,
    progress: bool = True,
) -> Transliterator:
    """Learn to rewrite a related language as the target language, from any text in each, in any script.

    Each related word gets the target word, or pair of words, that best matches its spelling, its frequency and its
    neighbours, with a confidence. Doubtful words are left to letter rules, which are learned from the cognates and
    may depend on the neighbouring letters. Names are kept, unless the target language transcribes them.

    Parameters
    ----------
    target, related
        Text in the two languages. Neither needs to translate the other.
    rules
        A transliterator to start from. Its dictionary and letter rules are kept, and more of both are added.
    word_list
        Translations that are known: a mapping, pairs, a table, or the ``Path`` of a file with a related word and its
        translation on each line. Of several translations for one word, the commonest in ``target`` is taken.
        Rows that cannot be used are listed in the result's ``skipped``.
    parallel
        ``(Parallel(third, target), Parallel(third, related))``: translations of different sentences from one shared
        language. They tell words that translate each other from those that only look or behave alike.
    min_confidence
        Words whose best translation is less sure are left to the letter rules. Lower it for text that a model is to
        be trained on: a word that merely behaves like the right one serves there too.
    tokenizer
        What splits a line into words. Capitals and punctuation are set aside in any case. Each text's orthography
        is learned, unless this is a learned tokenizer, whose orthography then serves for both.
    encoding
        The encoding of the files.
    seed
        For sampling a text of over two million tokens.
    progress
        Whether to show a progress bar.

    Returns
    -------
    Transliterator
        Its dictionary has the commonest words first, and ``confidence`` has the probability that each is right.

    Raises
    ------
    InputError
        If a text has no tokens, or no row of the word list can be used.
    OptionError
        If the tokenizer does not give words, or an argument is of the wrong kind.

    See Also
    --------
    relang.Transliterator : Read, edit, save and apply the result.
    relang.borrow : Learn one for each relative, and build a model from the rewritten texts.

    References
    ----------
    Ristad and Yianilos (1998), Learning String-Edit Distance.

    Koehn and Knight (2002), Learning a Translation Lexicon from Monolingual Corpora.

    Examples
    --------
    >>> from relang.datasets import udhr
    >>> texts = udhr(["es", "pt"])
    >>> learn_transliterator(texts["es"], related=texts["pt"])("Direito, educação e liberdade")
    'Derecho, educación y libertad'
    """
    chosen = get_tokenizer(tokenizer)
    seed = check_integer("seed", seed, 0)
    min_confidence = check_confidence(min_confidence)
    if rules is not None and not isinstance(rules, Transliterator):
        raise OptionError(f"rules= must be a Transliterator, not {type(rules).__name__}: see Transliterator.load")
    if parallel is not None and not (
        isinstance(parallel, tuple | list) and [isinstance(side, Parallel) for side in parallel] == [True, True]
    ):
        raise OptionError("parallel= must be (Parallel(third, target), Parallel(third, related))")
    own, own_tokenizer = read_text(target, chosen, encoding, "the target text", progress)
    other, other_tokenizer = read_text(related, chosen, encoding, "the related text", progress)
    translations, skipped = ({}, []) if word_list is None else _read_translations(word_list, encoding, own, other)
    given = (rules or Transliterator()).rule_set.in_forms(other.forms, own.forms).with_words(translations)
    sides = zip(parallel or (), (own_tokenizer, other_tokenizer), strict=False)
    pivots = [read_pivot(pairs, chosen, side_tokenizer, encoding) for pairs, side_tokenizer in sides]
    learner = run_learner(own, other, given, pivots, seed, progress)
    learned = Transliterator.of(assemble(learner, given, other.apostrophe_is_letter())).confident(min_confidence)
    learned.skipped = skipped
    learned.settings = {
        "rules": rules,
        "word_list": translations or None,
        "min_confidence": min_confidence,
        "tokenizer": tokenizer,
        "encoding": encoding,
        "seed": seed,
    }
    return learned


def learn_from_words(
    target: WordText, related: WordText, *, seed: int, progress: bool
) -> tuple[Transliterator, dict[str, str]]:
    """The transliterator for two texts that have been read, and what the related text's punctuation should become.

    It has the doubtful entries too: see `Transliterator.confident`.
    """
    no_rules = Transliterator().rule_set.in_forms(related.forms, target.forms)
    learner = run_learner(target, related, no_rules, [], seed, progress)
    return Transliterator.of(assemble(learner, no_rules, related.apostrophe_is_letter())), learner.marks()


def read_text(
    corpus: Corpus, tokenizer: Tokenizer, encoding: str | None, role: str, progress: bool
) -> tuple[WordText, Tokenizer]:
    """A corpus with its orthography and its names, and the tokenizer that has learned from it."""
    corpus = rereadable(corpus, encoding)
    if tokenizer.gives_characters or gives_subwords(
        tokenizer, list(islice(read_lines(corpus, encoding), _SAMPLE_LINES))
    ):
        raise OptionError(f"tokenizer= is {tokenizer.name!r}, but words are needed here: use 'words' or 'whitespace'")
    learned, encoded = encode_training(corpus, tokenizer, encoding, role=role, progress=progress)
    return WordText.of(encoded, learned, read_lines(corpus, encoding, strip_gutenberg=True)), learned


def run_learner(
    target: WordText, related: WordText, given: RuleSet, pivots: Sequence[PivotText], seed: int, progress: bool
) -> Learner:
    """The learner after all its rounds. ``pivots`` is empty, or has the target's and the related language's."""
    with progress_bar(label="learning to transliterate", show=progress, total=ROUNDS, unit="rounds") as bar:
        elisions = related.elisions(target)
        words = Units.of_words(replace(related, words=split_elisions(related.words, elisions)), seed)
        units = Units.with_pairs(target, seed)
        pivot = sparse.csr_array((len(words), len(units)))
        if pivots:
            of_target, of_related = pivots
            of_related = replace(of_related, own=split_elisions(of_related.own, elisions))
            pivot = pivot_translations(of_target, of_related, units, words.spellings)
        respell = LetterRules(given.tables, given.vowels).rewrite
        learner = Learner(units, words, given.tables["dictionary"], respell, pivot)
        for _ in learner.rounds():
            bar.update()
    return learner


def _read_translations(
    word_list: WordList, encoding: str | None, target: WordText, related: WordText
) -> tuple[dict[str, str], list[str]]:
    """Of each listed word's translations the commonest in the target text, and the rows that were skipped."""
    counts = dict(zip(target.words.words, target.words.word_frequencies().tolist(), strict=True))
    forms = (related.forms, target.forms)
    vocabularies = (set(related.words.words), counts)
    translations, skipped = read_word_list(word_list, encoding, forms, vocabularies)

    def frequency(translation: str) -> int:
        return min(counts.get(word, 0) for word in translation.split())

    return {word: max(options, key=frequency) for word, options in translations.items()}, skipped


def read_pivot(pairs: Parallel, shared: Tokenizer, own: Tokenizer, encoding: str | None) -> PivotText:
    """Encode every line of a parallel text, so that its two sides stay aligned."""
    sides = []
    for lines, tokenizer in zip(zip(*pairs.with_default_encoding(encoding), strict=True), (shared, own), strict=False):
        sides.append(concatenate(list(map(Encoder(tokenizer).encode, batches(lines)))))
    if not sides or not all(len(side.ids) for side in sides):
        raise no_tokens(pairs, "a side of parallel=")
    return PivotText(WordText.of(sides[0], shared).words, WordText.of(sides[1], own).words)
