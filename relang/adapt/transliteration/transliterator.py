"""`Transliterator`."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from importlib import resources
from os import PathLike
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from relang._util.result import Result
from relang.adapt.transliteration.rewriter import Rewriter
from relang.adapt.transliteration.rule_file import format_rules, parse_rules
from relang.adapt.transliteration.rule_set import RuleSet, check_confidence, check_mapping, clean_table, given_rules
from relang.adapt.transliteration.rules import KINDS, LETTER_KINDS, Rule
from relang.errors import InputError, OptionError
from relang.files import check_output, write_lines
from relang.text import Corpus, TokenizerLike, as_read
from relang.text.reading import file_lines, reads_files

if TYPE_CHECKING:
    import pandas as pd

_BUILTIN = {("it", "es"), ("pt", "es")}
_SHORT_CODES = {"ita": "it", "por": "pt", "spa": "es"}
_ROWS_IN_NOTEBOOK = 20


class Transliterator(Result):
    """Rewrites text word by word, keeping capitals, punctuation and spacing.

    A word in the dictionary is replaced whole. In any other word, unless it is a name, the longest final rule applies,
    then the longest initial rule, then general rules from left to right, longest first. No letter is rewritten twice.

    Parameters
    ----------
    dictionary : mapping, optional
        Word to replacement, which may be several words.
    final, initial, general : mapping, optional
        Letters to letters, at the end of a word, at its start, and anywhere. A key may give a context: ``"s / V _ V"``
        is *s* between vowels. ``C`` is any other letter, and ``^`` and ``$`` are the edges of the word.
    vowels : str, optional
        The letters that ``V`` stands for.
    names : iterable of str, optional
        Words that the letter rules leave alone.
    source, target : str, optional
        Names of the two languages.

    Attributes
    ----------
    settings : dict
        For a learned one, the keywords of `learn_transliterator` that give it again.
    skipped : list of str
        The rows of ``word_list=`` that gave no entry, each with its place and the reason.

    Raises
    ------
    InputError
        If a rule could never apply, or two rules contradict each other.

    See Also
    --------
    relang.learn_transliterator : Learn one from text.
    relang.transliterate : Apply one to files.

    References
    ----------
    Currey and Karakanta (2016), Using Related Languages to Enhance Statistical Language Models.

    Examples
    --------
    >>> to_es = Transliterator({"nel": "en el"}, final={"tà": "dad"}, general={"q / _ ua": "c"})
    >>> to_es("Nel 2000: qualità!")
    'En el 2000: cualidad!'
    """

    def __init__(
        self,
        dictionary: Mapping[str, str] | None = None,
        *,
        final: Mapping[str, str] | None = None,
        initial: Mapping[str, str] | None = None,
        general: Mapping[str, str] | None = None,
        vowels: str = "",
        names: Iterable[str] = (),
        source: str | None = None,
        target: str | None = None,
    ) -> None:
        super().__init__({})
        tables = dict(zip(KINDS, (dictionary, final, initial, general), strict=True))
        self.rule_set = given_rules(tables, vowels, names, source, target)
        self.skipped: list[str] = []

    @classmethod
    def of(cls, rule_set: RuleSet) -> "Transliterator":
        """The transliterator of rules that are in normal form already."""
        transliterator = cls()
        transliterator.rule_set = rule_set
        return transliterator

    @classmethod
    def builtin(cls, source: str, target: str) -> "Transliterator":
        """Return a bundled, model-written set: Italian or Portuguese to Spanish.

        Returns
        -------
        Transliterator
            The rules.

        Raises
        ------
        OptionError
            If no rules for the pair are bundled.

        See Also
        --------
        relang.learn_transliterator : Rules for any pair.

        Examples
        --------
        >>> Transliterator.builtin("it", "es")("Però la Spagna è grande")
        'Pero la España es grande'
        """
        pair = tuple(_SHORT_CODES.get(code, code) for code in (str(source).lower(), str(target).lower()))
        if pair not in _BUILTIN:
            raise OptionError(
                f"no rules from {source!r} to {target!r} are bundled, only 'it' and 'pt' to 'es': "
                "relang.learn_transliterator learns them for any pair"
            )
        with resources.as_file(resources.files(__package__) / "builtin" / f"{'-'.join(pair)}.txt") as path:
            return cls.load(path)

    @classmethod
    @reads_files(paths=["path"])
    def load(cls, path: str | PathLike[str], *, encoding: str | None = None) -> "Transliterator":
        """Read a rule file, of format 1, 2 or 3.

        Returns
        -------
        Transliterator
            The rules.

        Raises
        ------
        InputError
            If the file cannot be read, or has a mistake. The message gives the line.

        See Also
        --------
        save : Write one.
        """
        return cls.of(parse_rules(file_lines(Path(path), encoding), str(path)))

    def save(self, path: str | PathLike[str]) -> None:
        """Write the rules as a text file that can be edited and loaded again.

        Raises
        ------
        OutputError
            If the path cannot be written, or is a file that the rules were made from.

        See Also
        --------
        load : Read it.
        """
        check_output(path, ["text"], self.sources)
        write_lines(path, format_rules(self.rule_set))

    @property
    def source(self) -> str | None:
        """The name of the language that it reads."""
        return self.rule_set.source

    @property
    def target(self) -> str | None:
        """The name of the language that it writes."""
        return self.rule_set.target

    @property
    def dictionary(self) -> Mapping[str, str]:
        """The dictionary, read-only."""
        return MappingProxyType(self.rule_set.tables["dictionary"])

    @cached_property
    def confidence(self) -> Mapping[str, float]:
        """For each learned entry of the dictionary, the estimated probability that it is a right translation."""
        learned = self.rule_set.confidences.items()
        return MappingProxyType({rule.source: value for rule, value in learned if rule.kind == "dictionary"})

    @property
    def rules(self) -> list[Rule]:
        """The letter rules: final, then initial, then general."""
        return list(self.rule_set.rules(*LETTER_KINDS))

    @property
    def names(self) -> frozenset[str]:
        """The words, in lower case, that the letter rules leave alone."""
        return self.rule_set.names

    def confident(self, min_confidence: float) -> "Transliterator":
        """Return a copy in which words whose entries have a lower confidence are left to the letter rules."""
        least = check_confidence(min_confidence)
        known = self.rule_set.confidences
        return self._derived(self.rule_set.only(lambda rule: rule.kind != "dictionary" or known.get(rule, 1) >= least))

    def dictionary_only(self) -> "Transliterator":
        """Return a copy without the letter rules."""
        return self._derived(self.rule_set.only(lambda rule: rule.kind == "dictionary"))

    def rules_only(self) -> "Transliterator":
        """Return a copy without the dictionary."""
        return self._derived(self.rule_set.only(lambda rule: rule.kind != "dictionary"))

    def with_words(self, dictionary: Mapping[str, str]) -> "Transliterator":
        """Return a copy with these dictionary entries added or replaced."""
        rules = self.rule_set
        entries = clean_table("dictionary", check_mapping("dictionary", dictionary), rules.reading, rules.writing)
        return self._derived(rules.with_words(entries))

    def without(self, rule: Rule) -> "Transliterator":
        """Return a copy that lacks one rule, dictionary entry or name."""
        if rule.kind == "name" and rule.source in self.names:
            return self._derived(replace(self.rule_set, names=self.names - {rule.source}))
        if self.rule_set.tables.get(rule.kind, {}).get(rule.source) != rule.target:
            raise OptionError(f"this transliterator has no rule '{rule}'")
        return self._derived(self.rule_set.only(lambda other: other != rule))

    def _derived(self, rule_set: RuleSet) -> "Transliterator":
        copy = self.of(rule_set)
        copy.add_sources(self.sources)
        return copy

    @cached_property
    def _rewriter(self) -> Rewriter:
        return Rewriter(self.rule_set)

    def __call__(self, sentence: str) -> str:
        """Return ``sentence`` transliterated."""
        if not isinstance(sentence, str):
            raise InputError(f"a transliterator takes one str, not {type(sentence).__name__}: use .convert(lines)")
        return self._rewriter(sentence)

    def convert(self, lines: Iterable[str]) -> list[str]:
        """Transliterate each of ``lines``.

        Returns
        -------
        list of str
            A line for each.

        Raises
        ------
        InputError
            If ``lines`` is one ``str`` or a path.

        See Also
        --------
        relang.transliterate : The same for a whole text or a file.
        """
        if isinstance(lines, str | PathLike):
            raise InputError("convert takes a list of lines: use relang.transliterate for a whole text or a file")
        return list(map(self, lines))

    def explain(self, word: str) -> "pd.DataFrame":
        """List the rules that fire on a word, or on each word of a sentence, in the order in which they apply.

        Returns
        -------
        pandas.DataFrame
            ``word``; the rule's ``kind``, ``source`` and ``target``; the ``result``; and the rule's ``confidence``,
            which is NaN unless it was learned.

        See Also
        --------
        ablation : What each rule does for perplexity.

        Examples
        --------
        >>> Transliterator.builtin("it", "es").explain("qualità")
              word     kind source target    result  confidence
        0  qualità    final     tà    dad  cualidad         NaN
        1  qualità  initial    qua    cua  cualidad         NaN
        """
        import pandas as pd

        rows = []
        for chunk, inside in self._rewriter.chunks(" ".join(as_read(word).split())):
            fired: list[Rule] = []
            result = self._rewriter.chunk(chunk, inside, fired)
            rows += [(chunk, *rule, result, self.rule_set.confidences.get(rule)) for rule in fired]
        return pd.DataFrame(rows, columns=["word", *Rule._fields, "result", "confidence"]).astype({"confidence": float})

    def ablation(
        self,
        related: Corpus,
        *,
        dev: Corpus,
        entries: int = 0,
        order: int | None = None,
        tokenizer: TokenizerLike = "words",
        backend: str = "auto",
        encoding: str | None = None,
        progress: bool = True,
    ) -> "pd.DataFrame":
        """Measure what each rule does for dev perplexity, by leaving it out.

        Parameters
        ----------
        related : corpus
            Text in the source language. One model is trained on it for each rule, so a sample is enough.
        dev : corpus
            Text in the target language.
        entries
            How many of the most used dictionary entries get a row of their own.
        order, tokenizer, backend, encoding, progress
            As in `relang.train`. Under ``"auto"`` the many small models are trained in process.

        Returns
        -------
        pandas.DataFrame
            ``kind``, ``source``, ``target``; ``uses`` in ``related``; ``perplexity`` without the rule, as
            `relang.compare` measures it; and its ``change`` in percent, positive if the rule helps. The first rows
            leave out nothing, the whole dictionary, all letter rules, and everything.

        Raises
        ------
        InputError
            If a corpus cannot be read, or has no tokens.

        See Also
        --------
        without : A copy that lacks a rule.
        """
        from relang.adapt.transliteration.ablation import ablation_table

        return ablation_table(self.rule_set, related, dev, entries, order, tokenizer, backend, encoding, progress)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in ("_rewriter", "confidence")}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Transliterator) and self.rule_set == other.rule_set

    def _summary(self) -> str:
        languages = f"{self.source or '?'} to {self.target or '?'}, " if self.source or self.target else ""
        names = f", {len(self.names):,} names" if self.names else ""
        skipped = f"; rows of the word list in .skipped: {len(self.skipped):,}" if self.skipped else ""
        return f"{languages}{len(self.dictionary):,} words, {len(self.rules):,} rules{names}{skipped}"

    def _details_html(self) -> str:
        first = list(self.dictionary)[:_ROWS_IN_NOTEBOOK]
        return str(self.explain(" ".join(first))[["source", "target", "confidence"]].to_html(index=False, na_rep=""))
