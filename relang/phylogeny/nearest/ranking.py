"""`nearest`: the closest languages to a text, or to each of many lines."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import islice

import numpy as np
import pandas as pd

from relang._util.progress import progress_bar
from relang._util.types import Bools
from relang.backends import BackendLike, choose_trainer
from relang.datasets import udhr_languages
from relang.errors import OptionError, check_integer
from relang.phylogeny.letters.samples import Sample, line_samples
from relang.phylogeny.nearest.candidates import SMOOTHING, Candidates, as_written, bundled
from relang.phylogeny.nearest.scoring import Pool, Words
from relang.phylogeny.nearest.verdicts import CHANCE, verdicts
from relang.phylogeny.settings import resolve
from relang.text import Corpus, TokenizerLike, read_lines
from relang.text.reading import Encodings, Texts, encodings_by_name, name_of, named_corpora

#: Fewer candidates than this cannot show what is usual, so every ``_BACKGROUND_STEP``-th bundled text is scored too.
_MIN_CANDIDATES, _BACKGROUND_STEP = 100, 4
_BATCH_LINES = 2000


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

    The first call trains models of the bundled languages, which takes a few seconds; later calls reuse them.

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
        Whether to rank the languages for each line by itself. This is many times faster than a call for each.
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
        ``"likely"`` (the same language or a relative), ``"possible"`` or ``"chance"``. With ``per_line``, the first
        column is ``line``, counted from 0; a line without letters has one row, with no language. ``attrs`` has the
        keywords that give the table again, corpora aside.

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
    settings = resolve(None, tokenizer, order=order, alphabet=alphabet)
    trainer = choose_trainer(backend, settings.order, SMOOTHING, many=True)
    rows = (1 if per_line else None) if n is None else check_integer("n", n, 1)
    if among is None and isinstance(encoding, Mapping):
        raise OptionError("a mapping as encoding= is for the texts of among=: give the text's encoding as a str")
    own_encoding = None if isinstance(encoding, Mapping) else encoding
    lines = read_lines(text, own_encoding) if per_line else iter(())
    whole = [] if per_line else [as_written(text, own_encoding)]

    codes = exclude if isinstance(exclude, Iterable) and not isinstance(exclude, str) else [exclude]
    excluded = [name_of(code) for code in codes if code is not None]
    languages, pool = _candidates(
        among, excluded, settings.order, trainer.name if isinstance(backend, str) else backend, encoding, progress
    )
    rank = partial(_rank, pool=pool, candidates=len(languages), alphabet=settings.alphabet, rows=rows)
    ranked = _rank_lines(lines, rank, progress) if per_line else rank(whole)
    table = languages.reindex(ranked["candidate"]).reset_index(drop=True).join(ranked[["distance", "verdict"]])
    if per_line:
        table.insert(0, "line", ranked["line"])
    table.attrs = {"exclude": excluded, "n": n, "per_line": per_line}
    table.attrs |= {"order": settings.order, "alphabet": settings.alphabet, "backend": trainer.name}
    return table


def _candidates(
    among: Texts | None, excluded: list[str], order: int, backend: BackendLike, encoding: Encodings, progress: bool
) -> tuple[pd.DataFrame, Pool]:
    """The languages to rank, and a pool whose first models are theirs."""
    if among is None:
        languages = udhr_languages()
        kept = _not_excluded(languages[["code", "iso639_1", "iso639_3", "macrolanguage"]], excluded)
        parts = [bundled(1, order, backend)]
    else:
        corpora = named_corpora(among)
        encodings = encodings_by_name(encoding, corpora)
        names = progress_bar(sorted(corpora), label="reading", show=progress, unit="texts")
        samples = {name: as_written(corpora[name], encodings.get(name), f"text {name!r}") for name in names}
        languages = pd.DataFrame({"code": list(samples), "name": list(samples), "iso639_3": None})
        kept = _not_excluded(languages[["code"]], excluded)
        parts = [Candidates(samples, order, backend)]
    languages = languages.loc[kept, ["code", "name", "iso639_3"]].reset_index(drop=True)
    if len(languages) < _MIN_CANDIDATES:
        parts.append(bundled(_BACKGROUND_STEP, order, "builtin"))
        kept = np.append(kept, np.ones(len(parts[-1].names), bool))
    return languages, Pool(parts, kept, progress)


def _not_excluded(codes: pd.DataFrame, excluded: list[str]) -> Bools:
    """Which rows have none of the excluded codes in any column."""
    cells = codes.to_numpy(object)
    if unknown := [code for code in excluded if not code or not (cells == code).any()]:
        # Only the bundled texts have further columns, for their ISO codes.
        wanted = "an ISO 639 code, such as 'glg'" if codes.shape[1] > 1 else f"a text's name, such as {cells[0, 0]!r}"
        raise OptionError(f"exclude= names {unknown[0]!r}, which is no candidate: give {wanted}")
    kept = ~codes.isin(excluded).any(axis=1).to_numpy()
    if not kept.any():
        raise OptionError("exclude= leaves no language to rank")
    return kept


def _rank_lines(lines: Iterable[str], rank: Callable[[list[Sample]], pd.DataFrame], progress: bool) -> pd.DataFrame:
    """`_rank` for each line, a batch at a time."""
    unread = iter(progress_bar(lines, label="ranking", show=progress, unit="lines"))
    parts: list[pd.DataFrame] = []
    while batch := list(islice(unread, _BATCH_LINES)):
        part = rank(line_samples(batch))
        parts.append(part.assign(line=part["line"] + len(parts) * _BATCH_LINES))
    return pd.concat(parts, ignore_index=True) if parts else rank([])


def _rank(samples: Sequence[Sample], pool: Pool, candidates: int, alphabet: str, rows: int | None) -> pd.DataFrame:
    """For each sample (``line``), the closest candidates. One without words gets the candidate -1."""
    filled = np.array([bool(sample.words) for sample in samples], bool)
    table = pd.DataFrame({"line": np.flatnonzero(~filled), "candidate": -1, "distance": np.nan, "verdict": CHANCE})
    if not filled.any():
        return table
    words = Words([sample for sample in samples if sample.words])
    scores = pool.scores(words)
    gains = (scores.gain if alphabet == "plain" else pool.mean_gains(words, alphabet)[0])[:, :candidates]
    best = np.argsort(-gains, axis=1, kind="stable")[:, :rows]
    found = {
        "line": np.repeat(np.flatnonzero(filled), best.shape[1]),
        "candidate": best.ravel(),
        "distance": 2 ** -np.take_along_axis(gains, best, axis=1).ravel(),
        "verdict": verdicts(scores, best).ravel(),
    }
    return pd.concat([pd.DataFrame(found), table]).sort_values("line", kind="stable", ignore_index=True)
