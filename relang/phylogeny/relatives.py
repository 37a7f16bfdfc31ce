"""`nearest`: the closest languages to a text."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from relang.backends import BackendLike, choose_trainer
from relang.datasets import udhr, udhr_languages
from relang.errors import OptionError, check_integer
from relang.phylogeny.gain import Gain
from relang.phylogeny.samples import read_sample
from relang.phylogeny.settings import resolve
from relang.phylogeny.texts import read_texts
from relang.phylogeny.training import TrainedTexts
from relang.text import Corpus, TokenizerLike
from relang.text.named import Encodings, Texts


def nearest(
    text: Corpus,
    *,
    among: Texts | None = None,
    n: int | None = None,
    order: int | None = None,
    alphabet: str | None = None,
    backend: BackendLike = "auto",
    tokenizer: TokenizerLike | None = None,
    encoding: Encodings = None,
    progress: bool = True,
) -> pd.DataFrame:
    """Rank languages by how close they are to a text, in any script.

    The first call trains a model of each bundled language, which takes a few seconds; later calls reuse them.

    Parameters
    ----------
    text
        A corpus. A sentence usually finds its own language; finding relatives takes a page.
    among
        Texts to rank, in any form that `cluster` takes. The default is the 433 of `relang.datasets.udhr`.
    n
        How many rows to return. The default is all.
    order, alphabet, backend, tokenizer, progress
        As for `cluster`.
    encoding
        The encoding of all files, or a mapping from the names of ``among`` to theirs. The default is UTF-8.

    Returns
    -------
    pandas.DataFrame
        ``code``, ``name``, ``iso639_3`` and ``distance``, closest first. For texts of your own, the first two are their
        names and the third is missing. The distance is how many bits per letter less the text gains from that
        language's model than from its own, so it compares the rows of one result only. ``attrs`` has the settings.

    Examples
    --------
    >>> from relang.datasets import udhr
    >>> galician = "Os nenos xogan na praia e as nais falan do tempo que vai facer."
    >>> nearest(galician, among=udhr(["de", "fr", "pt", "ru"]))["code"][0]
    'pt'
    """
    settings = resolve(None, tokenizer, order=order, alphabet=alphabet)
    trainer = choose_trainer(backend, settings.order, settings.smoothing, many=True)
    rows = None if n is None else check_integer("n", n, 1)
    if among is None and isinstance(encoding, Mapping):
        raise OptionError("a mapping as encoding= is for the texts of among=: give the text's encoding as a str")
    sample = read_sample(text, settings.alphabet, None if isinstance(encoding, Mapping) else encoding)
    if among is None:
        table = udhr_languages()[["code", "name", "iso639_3"]]
        texts = read_texts(udhr("all"), settings.alphabet, None, progress)
    else:
        texts = dict(sorted(read_texts(among, settings.alphabet, encoding, progress).items()))
        table = pd.DataFrame({"code": list(texts), "name": list(texts), "iso639_3": None})
    words = [sample.words, *(one.words for one in texts.values())]
    gain = Gain(TrainedTexts(words, settings.order, settings.smoothing, trainer, progress))
    gains = np.array([(gain.weights[[0]] @ gain.per_token(model))[0] for model in gain.trained.models])
    table = table.assign(distance=gains.max() - gains[1:]).sort_values("distance", kind="stable", ignore_index=True)
    table.attrs = {"order": settings.order, "alphabet": settings.alphabet, "backend": trainer.name}
    return table.iloc[:rows]
