"""`Wordlist`: each language's words for a list of concepts."""

import os
from pathlib import Path
from typing import Self

import pandas as pd

from relang._util.result import notebook_view
from relang.errors import InputError, LimitError, OptionError
from relang.files import PathLike, Source, check_output, not_a_formula, write_text
from relang.phylogeny.words.cldf import read_cldf
from relang.phylogeny.words.sounds import classes_of, segments_of
from relang.phylogeny.words.tables import long_table, read_table, synonyms
from relang.text.reading import named_corpora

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
    language, concept, form, segments
        The names of a table's columns, if they are not the usual ones: ``language`` or ``doculect``; ``concept``,
        ``meaning`` or ``gloss``; ``ipa``, ``form`` or ``word``; ``segments`` or ``tokens``; or CLDF's. For a wide
        table, name only the column that labels its rows.
    encoding
        The encoding of a table's file. The default is UTF-8.

    Attributes
    ----------
    table : pandas.DataFrame
        A row for each word: ``language``, ``concept``, ``form``, and ``segments`` with spaces between them. A list that
        was extracted from translations also has each word's ``score`` and its concept's ``weight``.
    languages : pandas.Series
        Each language's full name, by its name in the tree. They differ in CLDF, where the second is the language's ID.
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

    def __init__(
        self,
        source: "PathLike | pd.DataFrame",
        *,
        language: str | None = None,
        concept: str | None = None,
        form: str | None = None,
        segments: str | None = None,
        encoding: str | None = None,
    ) -> None:
        columns = {"language": language, "concept": concept, "form": form, "segments": segments}
        given = {role: name for role, name in columns.items() if name is not None}
        full_names: dict[str, str] = {}
        files: list[Path] = []
        if isinstance(source, pd.DataFrame):
            table = long_table(source, given, "the table")
        elif isinstance(source, str) and "\n" in source:
            table = long_table(read_table(source, given, None), given, "the table")
        elif not isinstance(source, str | os.PathLike):
            raise InputError(
                f"a word list is a CLDF folder, a table's file or a DataFrame, not {type(source).__name__}"
            )
        elif (path := Path(source)).is_dir() or path.suffix.lower() == ".json":
            if given:
                raise OptionError(f"{next(iter(given))}= is for tables: a CLDF dataset names its own columns")
            table, full_names, files = read_cldf(path)
        else:
            table, files = long_table(read_table(path, given, encoding), given, str(path)), [path]
        self._set(_words(table), full_names)
        self.sources = frozenset(filter(None, map(Source.of, files)))

    @classmethod
    def extracted(cls, table: pd.DataFrame) -> Self:
        """A list of words found in texts, which keeps the table's further columns."""
        self = cls.__new__(cls)
        segments = {form: " ".join(segments_of(form)) for form in set(table["form"])}
        table.insert(3, "segments", table["form"].map(segments))
        self._set(table, {})
        return self

    def _set(self, table: pd.DataFrame, full_names: dict[str, str]) -> None:
        if table.empty:
            raise InputError("the word list has no word: every form is blank or has no letters")
        names = list(named_corpora(dict.fromkeys(table["language"], "")))  # Checks them as the names of texts.
        if (sizes := table["concept"].value_counts()).iloc[0] > MAX_WORDS_PER_CONCEPT:
            raise LimitError(
                f"the concept {sizes.index[0]!r} has {sizes.iloc[0]:,} words, and the limit is "
                f"{MAX_WORDS_PER_CONCEPT:,}: check which column holds the concepts"
            )
        self.table, self.concepts = table, list(dict.fromkeys(table["concept"]))
        self.languages = pd.Series([full_names.get(name, name) for name in names], names, name="name")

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
        """Write `table` as ``.csv`` or ``.tsv``. A cell that a spreadsheet would run gets an apostrophe before it.

        Raises
        ------
        OptionError
            If the ending names another kind of file.
        OutputError
            If the path is one of the inputs, or cannot be written.

        See Also
        --------
        wide : The table with a column for each language.
        """
        separator = "\t" if check_output(path, ("csv", "tsv"), self.sources) == "tsv" else ","
        with write_text(path) as file:
            self.table.map(not_a_formula).to_csv(file, sep=separator, index=False, lineterminator="\n")

    def __repr__(self) -> str:
        sizes = len(self.languages), len(self.concepts), len(self.table)
        return "<Wordlist: {:,} languages, {:,} concepts, {:,} words>".format(*sizes)

    def _repr_html_(self) -> str:
        return notebook_view(repr(self)[1:-1], self.wide().to_html(max_rows=12, max_cols=12))


def _words(table: pd.DataFrame) -> pd.DataFrame:
    """A row for each distinct word that has a sound, with its segments. A cell without segments may list synonyms."""
    rows = []
    for language, concept, cell, given in table[["language", "concept", "form", "segments"]].to_numpy().tolist():
        if any(map(classes_of, given.split())):
            rows.append((language, concept, cell or given.replace(" ", ""), given))
        else:
            words = ((form, segments_of(form)) for form in synonyms(cell))
            rows += [(language, concept, form, " ".join(parts)) for form, parts in words if any(map(classes_of, parts))]
    return pd.DataFrame(rows, columns=["language", "concept", "form", "segments"]).drop_duplicates(ignore_index=True)
