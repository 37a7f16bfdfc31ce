"""`Wordlist`: each language's words for a list of concepts."""

import os
import re
from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path
from typing import Any, Self

import pandas as pd

from relang._util.result import notebook_view
from relang.errors import InputError, LimitError, OptionError, check_choice
from relang.files import PathLike, Source, check_output, not_a_formula, write_text
from relang.phylogeny.words.cells import ASJP_LOAN, TRANSCRIPTIONS, looks_like_asjp, words_of
from relang.phylogeny.words.cldf import read_cldf
from relang.phylogeny.words.entries import Choices, Entries, Entry
from relang.phylogeny.words.sounds import classes_of, segments_of
from relang.phylogeny.words.tables import guarded, read_frame, read_text_table
from relang.text.reading import FileCorpus, file_lines, named_corpora
from relang.text.tables import column_key, some
from relang.trees import cognates_to_nexus

_GLOTTOCODE = re.compile(r"[a-z0-9]{4}[0-9]{4}")
_SPREADSHEETS = (".xlsx", ".xls", ".ods")
#: All of a concept's words are compared with each other, so the memory grows with the square of this.
MAX_WORDS_PER_CONCEPT = 15_000


class Wordlist:
    """Each language's words for a list of concepts, such as a Swadesh list. `relang.cluster` builds its tree.

    Parameters
    ----------
    source
        A CLDF dataset (its folder or its metadata file), a CSV or TSV file, a file in LingPy's format, or a DataFrame.
        A table is long, with a row for each word and columns for the language, the concept and the form; or wide, with
        a row for each concept and a column for each language, or the other way round. A ``str`` with more than one line
        is the table itself, and any other is a path.
    language, concept, form, segments, cognate_set
        The names of a table's columns, if they are not the usual ones: ``language`` or ``doculect``; ``concept``,
        ``meaning`` or ``gloss``; ``ipa``, ``form`` or ``word``; ``segments`` or ``tokens``; ``cogid`` or ``cognacy``;
        or CLDF's. For a wide table, name only the column that labels its rows.
    use
        The only languages to read, or the only concepts, or both: in a wide table, names of its columns or rows.
    skip
        Columns, rows, languages or concepts to leave out. Once it is given, even as ``[]``, no other row or column is
        refused for looking like remarks.
    transcription
        ``"ipa"`` or ``"asjp"``, for forms without segments. The default is IPA, except in ASJP's own table.
    loans
        Whether to keep the words that the list marks as borrowed.
    encoding
        The encoding of the files. The default is UTF-8.

    Attributes
    ----------
    table : pandas.DataFrame
        A row for each word: ``language``, ``concept``, ``form``, and ``segments`` with spaces between them. A list with
        experts' judgements also has ``cognate_set``: blank for a word that was not judged, and several with spaces
        between for one whose parts were. A list that was extracted from translations has each word's ``score`` and its
        concept's ``weight``.
    languages : pandas.Series
        Each language's full name, by its name in the tree. They differ in CLDF, where the second is the language's ID.
    glottocodes : pandas.Series
        The Glottocode of each language that has one.
    left_out : list of str
        The columns and rows that were not read as words.
    loans_left_out : int
        How many words were left out as loans.
    concepts : list of str
        The concepts, in the order of the source.

    Raises
    ------
    InputError
        If the source cannot be read, its columns cannot be told, or it has no word.

    See Also
    --------
    relang.cluster : Builds the tree of a word list.

    References
    ----------
    Robert Forkel and others (2018), *Cross-Linguistic Data Formats, advancing data sharing and re-use in comparative
    linguistics*, Scientific Data 5.

    Examples
    --------
    >>> words = Wordlist("concept,de,en\\nhand,hant,hænd\\ndog,hʊnt,dɒɡ; haʊnd")
    >>> words
    <Wordlist: 2 languages, 2 concepts, 5 words>
    >>> words.table["segments"].tolist()[-1]
    'h a ʊ n d'
    """

    #: The files that the list was read from, which no output may replace.
    sources: frozenset[Source] = frozenset()
    loans_left_out = 0

    def __init__(
        self,
        source: "PathLike | pd.DataFrame",
        *,
        language: str | None = None,
        concept: str | None = None,
        form: str | None = None,
        segments: str | None = None,
        cognate_set: str | None = None,
        use: Iterable[str] | None = None,
        skip: Iterable[str] | None = None,
        transcription: str | None = None,
        loans: bool = False,
        encoding: str | None = None,
    ) -> None:
        columns = dict(language=language, concept=concept, form=form, segments=segments, cognate_set=cognate_set)  # noqa: C408
        roles = {role: name for role, name in columns.items() if name is not None}
        choices = Choices(roles, _names(use), None if skip is None else _names(skip))
        entries = _read(source, choices, encoding)
        words = _words(_chosen(entries, choices), _transcription(entries, transcription))
        inherited = [word for word in words if loans or not word.is_loan]
        self._keep(_table(inherited), entries)
        self.loans_left_out = len(words) - len(inherited)

    @classmethod
    def extracted(cls, table: pd.DataFrame) -> Self:
        """A list of words found in texts, which keeps the table's further columns."""
        self = cls.__new__(cls)
        segments = {form: " ".join(segments_of(form)) for form in set(table["form"])}
        table.insert(3, "segments", table["form"].map(segments))
        self._keep(table, Entries())
        return self

    def _keep(self, table: pd.DataFrame, entries: Entries) -> None:
        if table.empty:
            raise InputError(
                "the word list has no word: every form is blank or has no letters"
                + (f", and {some(entries.left_out)} hold no words" if entries.left_out else "")
            )
        sizes = table["concept"].value_counts()
        if sizes.iloc[0] > MAX_WORDS_PER_CONCEPT:
            raise LimitError(
                f"the concept {sizes.index[0]!r} has {sizes.iloc[0]:,} words, and the limit is "
                f"{MAX_WORDS_PER_CONCEPT:,}: check which column holds the concepts"
            )
        names = list(named_corpora(dict.fromkeys(table["language"], "")))  # Checks them as the names of texts.
        codes = {name: code for name in names if _GLOTTOCODE.fullmatch(code := entries.glottocodes.get(name, ""))}
        self.table = table
        self.concepts = list(dict.fromkeys(table["concept"]))
        self.languages = pd.Series([entries.full_names.get(name, name) for name in names], names, name="name")
        self.glottocodes = pd.Series(codes, name="glottocode", dtype=object)
        self.left_out = entries.left_out
        self.sources = frozenset(filter(None, map(Source.of, entries.files)))

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "sources"}  # A pickle holds no path.

    def wide(self) -> pd.DataFrame:
        """The forms with a row for each concept and a column for each language. Commas separate synonyms.

        Returns
        -------
        pandas.DataFrame
            A missing word is an empty string.

        See Also
        --------
        save : Writes the long table, with a row for each word.
        """
        cells = self.table.groupby(["concept", "language"])["form"].agg(", ".join).unstack(fill_value="")
        return cells.loc[self.concepts, list(self.languages.index)].rename_axis(index="concept", columns=None)

    def save(self, path: PathLike) -> None:
        """Write `table`, with the Glottocodes, as ``.csv`` or ``.tsv``; or the cognate sets as ``.nex``.

        A cell that a spreadsheet would run gets an apostrophe before it, which `Wordlist` takes away again. The NEXUS
        file has a binary character for each cognate set, for BEAST and MrBayes.

        Raises
        ------
        OptionError
            If the ending names another kind of file, or is NEXUS for a list without cognate sets.
        OutputError
            If the path is one of the inputs, or cannot be written.

        See Also
        --------
        wide : The table with a column for each language.
        """
        kind = check_output(path, ("csv", "tsv", "nexus"), self.sources)
        if kind == "nexus":
            text = self._nexus()
        else:
            table = self.table
            if len(self.glottocodes):
                table = table.assign(glottocode=table["language"].map(self.glottocodes))
            table = table.map(guarded).map(not_a_formula)
            text = table.to_csv(sep="\t" if kind == "tsv" else ",", index=False, lineterminator="\n")
        with write_text(path) as file:
            file.write(text)

    def _nexus(self) -> str:
        if "cognate_set" not in self.table:
            raise OptionError(
                "a NEXUS matrix needs cognate sets, and this word list has none. Add a column COGID, by hand or with "
                "LingPy (lingpy.org); or save the list as .csv"
            )
        sets = self.table.assign(cognate=self.table["cognate_set"].str.split()).explode("cognate", ignore_index=True)
        return cognates_to_nexus(sets.dropna(subset="cognate"), list(self.languages.index))

    def __repr__(self) -> str:
        summary = f"{len(self.languages):,} languages, {len(self.concepts):,} concepts, {len(self.table):,} words"
        left_out = [some(self.left_out, 5)] if self.left_out else []
        left_out += [f"{self.loans_left_out:,} loans"] if self.loans_left_out else []
        return f"<Wordlist: {summary}" + (f"; left out: {' and '.join(left_out)}>" if left_out else ">")

    def _repr_html_(self) -> str:
        read_as = {"languages": self.languages.index, "concepts": self.concepts, "left out": self.left_out}
        lists = "".join(
            f"<p><b>{label}:</b> {escape(', '.join(names))}</p>" for label, names in read_as.items() if len(names)
        )
        return notebook_view(repr(self)[1:-1], lists + self.wide().to_html(max_rows=12, max_cols=12))


def _names(given: Iterable[str] | None) -> list[str]:
    names = [given] if isinstance(given, str) else map(str, () if given is None else given)
    return list(filter(None, names))


def _read(source: object, choices: Choices, encoding: str | None) -> Entries:
    if isinstance(source, pd.DataFrame):
        return read_frame(source, choices)
    if isinstance(source, str) and "\n" in source:
        return read_text_table(file_lines(source), "the table", choices)
    if isinstance(source, FileCorpus):
        return _read(source.path, choices, source.encoding or encoding)
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"a word list is a CLDF folder, a table's file or a DataFrame, not {type(source).__name__}")
    path = Path(source)
    if path.suffix.lower() in _SPREADSHEETS:
        raise InputError(f"{path} is a spreadsheet: save it as CSV, or pass pandas.read_excel({path.name!r})")
    if path.is_dir() or path.suffix.lower() == ".json":
        if choices.roles:
            raise OptionError(f"{next(iter(choices.roles))}= is for tables: a CLDF dataset names its own columns")
        return read_cldf(path, encoding, choices)
    entries = read_text_table(file_lines(path, encoding), str(path), choices)
    entries.files = [path]
    return entries


def _chosen(entries: Entries, choices: Choices) -> list[Entry]:
    """The entries of the languages and concepts that ``use=`` and ``skip=`` leave."""
    rows = entries.rows
    known = set(map(column_key, entries.left_out))
    for role in ("language", "concept"):
        names = {getattr(entry, role) for entry in entries.rows}
        known.update(map(column_key, names))
        kept = {name for name in set(filter(choices.uses, names)) or names if not choices.skips(name)}
        rows = [entry for entry in rows if getattr(entry, role) in kept]
    for keyword, given in ("use", choices.use), ("skip", choices.skip or ()):
        if unknown := [name for name in given if column_key(name) not in known]:
            raise OptionError(f"{keyword}= names {unknown[0]!r}, which is no column, language or concept of the list")
    return rows


def _transcription(entries: Entries, given: str | None) -> str:
    if given is not None:
        return check_choice("transcription", given, TRANSCRIPTIONS)
    if entries.transcription is None and looks_like_asjp(entry.form for entry in entries.rows if not entry.segments):
        raise InputError(
            "the forms look like ASJP's code, in which digits and capitals are sounds. Give transcription='asjp'; or "
            "transcription='ipa', which ignores digits and case"
        )
    return entries.transcription or "ipa"


def _words(entries: Sequence[Entry], transcription: str) -> list[Entry]:
    """An entry for each word that has a sound, with its segments. A cell without segments may list synonyms."""
    words = []
    for entry in entries:
        if any(map(classes_of, entry.segments.split())):
            words.append(entry._replace(form=entry.form or entry.segments.replace(" ", "")))
            continue
        for form, segments in words_of(entry.form, transcription):
            if any(map(classes_of, segments)):
                is_loan = entry.is_loan or (transcription == "asjp" and form.startswith(ASJP_LOAN))
                words.append(entry._replace(form=form, segments=" ".join(segments), is_loan=is_loan))
    return words


def _table(words: Sequence[Entry]) -> pd.DataFrame:
    """A row for each distinct word. One that is listed twice has the cognate sets of both."""
    sets: dict[tuple[str, ...], list[str]] = {}
    for word in words:
        sets.setdefault((word.language, word.concept, word.form, word.segments), []).extend(word.cognate_set.split())
    table = pd.DataFrame(list(sets), columns=["language", "concept", "form", "segments"])
    if any(sets.values()):
        table["cognate_set"] = [" ".join(dict.fromkeys(names)) for names in sets.values()]
    return table
