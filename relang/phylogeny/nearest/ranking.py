"""`nearest`: the closest languages to a text, or to each of many lines."""

from collections.abc import Iterable, Mapping

import pandas as pd

from relang._util.progress import progress_bar
from relang.backends import BackendLike, choose_trainer
from relang.errors import OptionError, check_choice, check_integer
from relang.lm import line_index
from relang.phylogeny.letters import LetterOptions, Sample
from relang.phylogeny.nearest.candidates import SMOOTHING
from relang.phylogeny.nearest.ranker import LanguageRanker
from relang.phylogeny.nearest.spellings import PLAIN, read_text
from relang.text import ALPHABETS, Corpus, TokenizerLike, get_tokenizer, read_lines
from relang.text.reading import Encodings, Texts, encodings_by_name, name_of, named_corpora


def nearest(
    text: Corpus,
    *,
    among: Texts | None = None,
    exclude: str | Iterable[str] | None = None,
    n: int | None = None,
    per_line: bool = False,
    order: int | None = None,
    alphabet: str | None = None,
    backend: BackendLike = "auto",
    tokenizer: TokenizerLike | None = None,
    encoding: Encodings = None,
    progress: bool = True,
) -> pd.DataFrame:
    """Rank languages by how close they are to a text, in any script, and say which likenesses are more than chance.

    The first call ever trains models of the bundled languages, which takes a few seconds, and keeps them in the user's
    cache folder.

    Parameters
    ----------
    text
        A corpus. A sentence usually finds its own language; relatives are surer from a paragraph on.
    among
        Texts to rank, in any form that `cluster` takes. The default is all of `relang.datasets.udhr`.
    exclude
        Languages to leave out, such as the text's own: names in ``among``, or else codes of bundled texts. An ISO 639
        code stands for every text in that language.
    n
        How many rows to return, for the text or for each line. The default is all, or 1 with ``per_line``.
    per_line
        Whether to name the language of each line by itself. This is many times faster than a call for each.
    order
        The longest n-gram of letters. The default is 4.
    alphabet
        The default, ``"plain"``, combines romanised letters, consonant classes and the words as written. Any other
        alphabet of `cluster` ranks by that spelling alone; the verdicts stay the same.
    backend, tokenizer, progress
        As for `cluster`.
    encoding
        The encoding of all files, or a mapping from the names of ``among`` to theirs. The default is UTF-8.

    Returns
    -------
    pandas.DataFrame
        ``code``, ``name``, ``iso639_3``, ``distance`` and ``verdict``, closest first. For texts of your own, the first
        two are their names and the third is missing. The distance is 2 to the power of minus the bits that a language's
        model saves on a word: near 1 for a stranger, and near 0 for the text's own language. The verdict is
        ``"likely"`` (the same language or a relative), ``"possible"`` or ``"chance"``. With ``per_line``, ``"likely"``
        says that the line is in that language, and a mere relative is ``"related"``. The first column is then ``line``,
        counted from 0, and a Series gives its index; a line without letters has one row, with no language. ``attrs``
        has the keywords that give the table again, corpora aside.

    Raises
    ------
    InputError
        If a text cannot be read or has no letters.
    OptionError
        If ``exclude`` names no candidate, or all of them.

    See Also
    --------
    relang.cluster : The tree of several texts.
    relang.borrow : Use a relative's text for a better language model.

    Examples
    --------
    >>> from relang.datasets import udhr
    >>> galician = "Os nenos xogan na praia e as nais falan do tempo que vai facer."
    >>> texts = udhr(["de", "fi", "pt", "ru"])
    >>> nearest(galician, among=texts, n=2)["verdict"].tolist()
    ['likely', 'chance']
    >>> nearest([galician, "Die Kinder spielen am Strand."], among=texts, per_line=True)[["line", "code"]]
       line code
    0     0   pt
    1     1   de
    """
    order = LetterOptions.order if order is None else order
    trainer = choose_trainer(backend, order, SMOOTHING, many=True)
    alphabet = _checked_alphabet(alphabet, tokenizer)
    n = None if n is None else check_integer("n", n, 1)
    if among is None and isinstance(encoding, Mapping):
        raise OptionError("a mapping as encoding= is for the texts of among=: give the text's encoding as a str")
    text_encoding = None if isinstance(encoding, Mapping) else encoding
    codes = exclude if isinstance(exclude, Iterable) and not isinstance(exclude, str) else [exclude]
    excluded = [name_of(code) for code in codes if code is not None]

    chosen_backend = trainer.name if isinstance(backend, str) else backend
    if among is None:
        ranker = LanguageRanker.of_bundled(excluded, order, chosen_backend, progress)
    else:
        ranker = LanguageRanker.of_texts(
            _read_texts(among, encoding, progress), excluded, order, chosen_backend, progress
        )
    if per_line:
        ranked = ranker.rank_lines(read_lines(text, text_encoding), alphabet, n or 1)
    else:
        ranked = ranker.rank([read_text(text, text_encoding)], alphabet, n)

    table = ranker.languages.reindex(ranked["candidate"]).reset_index(drop=True).join(ranked[["distance", "verdict"]])
    if per_line:
        table.insert(0, "line", ranked["line"])
    if per_line and isinstance(text, pd.Series):
        table.index = line_index(text, ranked["line"].nunique()).take(ranked["line"])
    table.attrs = {"exclude": excluded, "n": n, "per_line": per_line}
    table.attrs |= {"order": int(order), "alphabet": alphabet, "backend": trainer.name}
    return table


def _checked_alphabet(alphabet: str | None, tokenizer: TokenizerLike | None) -> str:
    if tokenizer is None:
        return check_choice("alphabet", PLAIN if alphabet is None else alphabet, ALPHABETS)
    of_tokenizer = get_tokenizer(tokenizer).alphabet
    if of_tokenizer is None:
        raise OptionError(f"nearest compares letters: tokenizer={tokenizer!r} must be 'letters' or 'letters:ALPHABET'")
    if alphabet not in (None, of_tokenizer):
        raise OptionError(f"tokenizer={tokenizer!r} and alphabet={alphabet!r} disagree: give only one")
    return of_tokenizer


def _read_texts(texts: Texts, encoding: Encodings, progress: bool) -> dict[str, Sample]:
    corpora = named_corpora(texts)
    encodings = encodings_by_name(encoding, corpora)
    with progress_bar(sorted(corpora), label="reading", show=progress, unit="texts") as names:
        return {name: read_text(corpora[name], encodings.get(name), f"text {name!r}") for name in names}
