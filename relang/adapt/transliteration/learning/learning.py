"""`learn_transliterator`."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from scipy import sparse

from relang._util.progress import progress_bar
from relang.adapt.transliteration.learning.assembly import assemble
from relang.adapt.transliteration.learning.learner import ROUNDS, Learner
from relang.adapt.transliteration.learning.names import find_names
from relang.adapt.transliteration.learning.pivot import Bitext, pivot_translations
from relang.adapt.transliteration.learning.rewriting import (
    apostrophe_is_letter,
    elided_words,
    plain_words,
    split_elisions,
)
from relang.adapt.transliteration.learning.units import Units
from relang.adapt.transliteration.learning.word_list import WordList, read_word_list
from relang.adapt.transliteration.letter_rules import LetterRules
from relang.adapt.transliteration.rule_set import RuleSet, check_confidence
from relang.adapt.transliteration.transliterator import Transliterator
from relang.adapt.transliteration.word_forms import WordForms
from relang.errors import OptionError, check_integer
from relang.lm import Encoded, Encoder, concatenate, encode_training
from relang.lm.tokens import no_tokens
from relang.text import Corpus, Parallel, Tokenizer, TokenizerLike, batches, read_lines, rereadable, word_tokenizer
from relang.text.reading import reads_files

#: By default, an entry must be more likely right than wrong.
MIN_CONFIDENCE = 0.5


@dataclass(frozen=True, eq=False)
class Text:
    """One language's text in the form in which words are looked up, with what was learned from it."""

    words: Encoded
    forms: WordForms
    names: Collection[str]
    tokenizer: Tokenizer

    @classmethod
    def of(cls, encoded: Encoded, tokenizer: Tokenizer, names: Collection[str] = ()) -> "Text":
        """The text that ``tokenizer`` has encoded."""
        words, orthography = plain_words(encoded, tokenizer)
        return cls(words, WordForms(orthography), names, tokenizer)

    @classmethod
    def read(cls, corpus: Corpus, tokenizer: Tokenizer, encoding: str | None, role: str, progress: bool) -> "Text":
        """Read a corpus, and learn its orthography and its names."""
        corpus = rereadable(corpus, encoding)
        learned, encoded = encode_training(corpus, tokenizer, encoding, role=role, progress=progress)
        text = cls.of(encoded, learned)
        return replace(
            text, names=find_names(read_lines(corpus, encoding, strip_gutenberg=True), text.forms.orthography)
        )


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
        What splits a line into words. Capitals and punctuation are set aside in any case.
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
    chosen, seed = word_tokenizer(tokenizer), check_integer("seed", seed, 0)
    min_confidence = check_confidence(min_confidence)
    if rules is not None and not isinstance(rules, Transliterator):
        raise OptionError(f"rules= must be a Transliterator, not {type(rules).__name__}: see Transliterator.load")
    if parallel is not None and not (
        isinstance(parallel, tuple | list) and [isinstance(side, Parallel) for side in parallel] == [True, True]
    ):
        raise OptionError("parallel= must be (Parallel(third, target), Parallel(third, related))")
    own = Text.read(target, chosen, encoding, "the target text", progress)
    other = Text.read(related, chosen, encoding, "the related text", progress)
    translations, skipped = ({}, []) if word_list is None else _read_translations(word_list, encoding, own, other)
    given = (rules or Transliterator()).rule_set.in_forms(other.forms, own.forms).with_words(translations)
    sides = zip(parallel or (), (own, other), strict=False)
    bitexts = [read_bitext(pairs, chosen, text.tokenizer, encoding) for pairs, text in sides]
    learner = run_learner(own, other, given, bitexts, seed, progress)
    learned = Transliterator.of(assemble(learner, given, apostrophe_is_letter(other.words))).confident(min_confidence)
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


def learn(
    target: Encoded,
    related: Encoded,
    tokenizer: Tokenizer,
    given: Transliterator,
    *,
    names: Collection[str] = (),
    target_names: Collection[str] = (),
    seed: int,
    progress: bool,
) -> tuple[Transliterator, dict[str, str]]:
    """The transliterator for two encoded texts, and what the related text's punctuation marks should become.

    It has the doubtful entries too: see `Transliterator.confident`. `find_names` gives the names of each text.
    """
    own, other = Text.of(target, tokenizer, target_names), Text.of(related, tokenizer, names)
    start = given.rule_set.in_forms(other.forms, own.forms)
    learner = run_learner(own, other, start, [], seed, progress)
    return Transliterator.of(assemble(learner, start, apostrophe_is_letter(other.words))), learner.marks()


def run_learner(
    target: Text, related: Text, given: RuleSet, bitexts: Sequence[Bitext], seed: int, progress: bool
) -> Learner:
    """The learner after all its rounds."""
    with progress_bar(label="learning to transliterate", show=progress, total=ROUNDS, unit="rounds") as bar:
        elided = elided_words(related.words, target.words)
        words = Units.of_words(split_elisions(related.words, elided), related.names, seed)
        units = Units.with_pairs(target.words, target.names, seed)
        pivot = sparse.csr_array((len(words), len(units)))
        if bitexts:
            related_pairs = Bitext(bitexts[1].shared, split_elisions(bitexts[1].own, elided))
            pivot = pivot_translations(bitexts[0], related_pairs, units, words.spellings)
        respell = LetterRules(given.tables, given.vowels).rewrite
        learner = Learner(units, words, given.tables["dictionary"], respell, pivot)
        for number in range(ROUNDS):
            learner.round(number)
            bar.update()
    return learner


def _read_translations(
    word_list: WordList, encoding: str | None, target: Text, related: Text
) -> tuple[dict[str, str], list[str]]:
    """Of each listed word's translations the commonest in the target text, and the rows that were skipped."""
    counts = dict(zip(target.words.words, target.words.word_frequencies().tolist(), strict=True))
    forms, vocabularies = (related.forms, target.forms), (set(related.words.words), counts)
    translations, skipped = read_word_list(word_list, encoding, forms, vocabularies)

    def frequency(translation: str) -> int:
        return min(counts.get(word, 0) for word in translation.split())

    return {word: max(options, key=frequency) for word, options in translations.items()}, skipped


def read_bitext(pairs: Parallel, shared: Tokenizer, own: Tokenizer, encoding: str | None) -> Bitext:
    """Encode every line of a parallel text, so that its two sides stay aligned."""
    sides = []
    for lines, tokenizer in zip(zip(*pairs.with_default_encoding(encoding), strict=True), (shared, own), strict=False):
        sides.append(concatenate(list(map(Encoder(tokenizer).encode, batches(lines)))))
    if not sides or not all(len(side.ids) for side in sides):
        raise no_tokens(pairs, "a side of parallel=")
    return Bitext(plain_words(sides[0], shared)[0], plain_words(sides[1], own)[0])
