"""What users can do with every language model."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from relang._util.result import Result
from relang._util.version import __version__
from relang.errors import OptionError
from relang.files import MODELS, PathLike, check_output
from relang.lm.corpus_methods import CorpusMethods
from relang.lm.formats import Metadata, write_model, write_tables
from relang.lm.ngrams import Backoff, pruning
from relang.lm.sentence_methods import SentenceMethods
from relang.lm.spelling import Speller
from relang.lm.tokens import SPECIALS
from relang.text import Tokenizer


class LanguageModel(SentenceMethods, CorpusMethods, Result):
    """A probability distribution over sentences, with the tokenizer that it was trained with.

    The methods that take a corpus stream it, so it may be several files or a glob, and share these keywords:
    ``tokenizer`` replaces the model's own for this call; ``encoding`` is that of the files; ``executor`` is a
    ``concurrent.futures.Executor`` or a Dask ``Client`` to spread the work over; ``progress=False`` hides the bar.

    Attributes
    ----------
    order : int
    tokenizer : Tokenizer
    vocabulary : frozenset of str
    settings : dict
        The keywords that make the model again, for the function that made it.
    backend : str
        The backend that made the model.
    version : str
        The version of relang that made the model.
    """

    #: How the words of the vocabulary that usually have capitals are written, such as "Berlin".
    capitals: Sequence[str] = ()

    def __init__(
        self,
        words: Sequence[str],
        order: int,
        tokenizer: Tokenizer,
        backend: str,
        settings: Mapping[str, Any],
        version: str = __version__,
    ) -> None:
        super().__init__(settings, backend, version)
        self.words = words
        self.order = order
        self.tokenizer = tokenizer

    @abstractmethod
    def to_backoff(self) -> Backoff:
        """The model as the arrays of one ARPA file."""

    def prune(
        self, max_ngrams: int | None = None, *, threshold: float | None = None, progress: bool = True
    ) -> "LanguageModel":
        """A smaller model, without the n-grams whose loss changes the distribution least. It keeps every word.

        Parameters
        ----------
        max_ngrams
            The most n-grams to keep, over all orders, unigrams included.
        threshold
            Remove each n-gram whose loss raises the model's perplexity on its own text by less than this share, as
            SRILM's ``-prune`` does. Usual values are 1e-9 to 1e-6.
        progress
            Whether to show a progress bar.

        Returns
        -------
        NgramModel
            A new model, whose ``settings`` are the keywords of this call.

        Raises
        ------
        OptionError
            If neither limit is given, or ``max_ngrams`` is less than the number of words.

        See Also
        --------
        relang.train : Its ``min_count`` drops rare n-grams while training.

        References
        ----------
        Stolcke (1998), *Entropy-based Pruning of Backoff Language Models*. Roark, Allauzen and Riley (2013),
        *Smoothed Marginal Distribution Constraints for Language Modeling*.

        Examples
        --------
        >>> import relang
        >>> relang.train(relang.datasets.udhr(["spa"])["spa"]).prune(max_ngrams=1000).ngrams.sum().item()
        1000
        """
        limits = pruning.check_limits(max_ngrams, threshold, len(self.words))
        table = pruning.prune(self.to_backoff(), max_ngrams, threshold, progress)
        pruned = self._model_of(table, self.metadata._replace(settings=limits, version=__version__))
        pruned.add_sources(self.sources)
        return pruned

    def save(self, path: PathLike, *, space: str | None = None) -> None:
        """Write the model, with its tokenizer, in the format that the name's ending says.

        ``.relang`` is relang's binary file, and ``.klm`` or ``.bin`` is KenLM's, which needs its ``build_binary``.
        Any other name gets an ARPA file, compressed if it ends in ``.gz``, ``.bz2``, ``.xz`` or ``.zst``.
        No file holds the words that ``min_count`` or ``max_words`` cut.

        Parameters
        ----------
        path
            The file to write.
        space
            For a character model that another program is to read, that program's token for a space, such as ``"|"``
            for torchaudio and flashlight. The default is ``"<space>"``. `relang.load` gives the same model either way.

        Raises
        ------
        OutputError
            If the path cannot be written, or is a file that the model was made from.
        OptionError
            If the ending names a format that holds no model, or ``space`` is given for a model that has none.

        See Also
        --------
        relang.load : Open any of these formats.
        export : Write the words for a keyboard or a speech decoder.
        """
        file_format = check_output(path, MODELS, self.sources)
        if space is not None and not self.tokenizer.separator:
            raise OptionError(f"space= is for a character model: one of {self.tokenizer.unit}s has no token for it")
        write_model(path, file_format, self.to_backoff(), self.metadata, space)

    def export(
        self,
        path: PathLike,
        format: str | None = None,
        *,
        borrowed: bool = False,
        max_words: int | None = None,
        locale: str | None = None,
        labels: Iterable[str] | Mapping[str, int] | Path | None = None,
    ) -> int:
        """Write the model's words, commonest first, for a keyboard or a speech decoder.

        Parameters
        ----------
        path
            The file to write. A lexicon's tokens go beside it: those of ``lexicon.txt`` to ``lexicon.tokens.txt``.
        format
            ``"keyman"`` (a word list with counts), ``"aosp"`` (an Android dictionary's source, with bigrams),
            ``"lexicon"`` (for flashlight and torchaudio) or ``"words"`` (a word on each line). The endings ``.tsv``,
            ``.combined`` and ``.lexicon`` stand for the first three.
        borrowed
            Whether to include the words that only a related language's text had. Many are not words of the language.
        max_words
            The most words to write.
        locale
            For ``"aosp"``, the language's code, such as ``"hsb"``. A keyboard picks its dictionary by it.
        labels
            For ``"lexicon"``, the acoustic model's labels, as `relang.CtcDecoder` takes them. A word that they cannot
            spell is left out. The default is the words' own characters.

        Returns
        -------
        int
            The number of words written.

        Raises
        ------
        OptionError
            If the model is not one of words, or neither ``format`` nor the ending names a format.
        OutputError
            If the path cannot be written, or is a file that the model was made from.

        See Also
        --------
        save : Write the whole model.

        Examples
        --------
        >>> import relang
        >>> relang.train(["la casa es blanca.", "la mesa es verde."]).export("wordlist.tsv", format="keyman")
        6
        """
        from relang.tasks import exports

        return exports.export(self, path, format, borrowed=borrowed, max_words=max_words, locale=locale, labels=labels)

    def _save_parts(self, path: PathLike, parts: Sequence["LanguageModel"], parameters: Mapping[str, Any]) -> None:
        """Save a model that is made of two others, with the ``parameters`` that `read_language_model` joins them by."""
        if check_output(path, MODELS, self.sources) != "relang":
            raise OptionError(
                f"cannot write {path}: only a .relang file can hold a model of words and characters. "
                "For another program, save its word_model or its character_model, or use `relang convert --part`"
            )
        first, second = parts
        tables = [(first.to_backoff(), first.metadata._replace(combination=parameters))]
        write_tables(path, [*tables, (second.to_backoff(), second.metadata)])

    @property
    def metadata(self) -> Metadata:
        """All that a file keeps of the model besides its n-grams."""
        letters = None if self.fitted_speller is None else self.fitted_speller.table
        facts = self.tokenizer, self.settings, self.backend, self.version
        return Metadata(*facts, self.borrowed_words, self.capitals, letters)

    def _take_word_facts(self, metadata: Metadata) -> None:
        """Take from `metadata` what the constructor does not."""
        self.borrowed_words = metadata.borrowed_words
        self.capitals = metadata.capitals
        self.fitted_speller = None if metadata.letters is None else Speller.from_table(metadata.letters)

    def _model_of(self, table: Backoff, metadata: Metadata) -> "LanguageModel":
        """What `prune` returns. A subclass whose `to_backoff` gives a table defines it."""
        raise NotImplementedError

    def _summary(self) -> str:
        return f"order {self.order}, {len(self.words) - len(SPECIALS):,} words, tokenizer {self.tokenizer.name!r}"


def as_model(value: object, name: str = "the model") -> LanguageModel:
    """A model, or the one that a result such as a `Borrowing` holds. An error calls the value ``name``."""
    model = getattr(value, "model", value)
    if not isinstance(model, LanguageModel):
        raise OptionError(f"{name} is a {type(value).__name__}, not a model from relang.train, load or borrow")
    return model
