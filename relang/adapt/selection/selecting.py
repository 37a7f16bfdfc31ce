"""`select`: rank a pool, then cut it."""

import math
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from relang._util.progress import progress_bar
from relang._util.sharding import ExecutorLike
from relang.adapt.selection.kept_lines import scores_table
from relang.adapt.selection.methods import METHODS, Method, TargetSide, Training
from relang.adapt.selection.pool import SOURCE, TARGET, Pool, PoolLike, ScoredRow, side_of
from relang.adapt.selection.rankers import RandomRanker
from relang.adapt.selection.result import Selection
from relang.backends import BackendLike, choose_trainer
from relang.errors import OptionError, check_choice, check_integer
from relang.lm import compare
from relang.lm.evaluation import held_out_lines
from relang.lm.tokens import Encoder, concatenate, encode_training
from relang.text import Corpus, Parallel, TokenizerLike, get_tokenizer
from relang.text.reading import reads_files

_SIDES = {"source": (SOURCE,), "target": (TARGET,), "both": (SOURCE, TARGET)}
#: With ``dev=`` alone, this many lines are ranked at first, and four times as many whenever all of them help.
_FIRST_RANKING = 100_000


@reads_files()
def select(
    target: Corpus | Parallel,
    *,
    pool: PoolLike,
    n: int | None = None,
    fraction: float | None = None,
    dev: Corpus | Parallel | None = None,
    method: str = "moore-lewis",
    side: str | None = None,
    order: int | None = None,
    smoothing: str = "kneser-ney",
    tokenizer: TokenizerLike = "words",
    encoding: str | None = None,
    backend: BackendLike = "auto",
    seed: int = 0,
    executor: ExecutorLike = None,
    progress: bool = True,
) -> Selection:
    """Pick the lines of a pool that are most like a target corpus.

    Files are streamed, so memory depends on what is kept. Blank lines are never kept. A repeated line is kept once,
    except by ``"perplexity"``.

    Parameters
    ----------
    target
        The corpus to resemble. A `Parallel` target scores a parallel pool on both sides.
    pool
        A corpus (also a glob or a list of paths), a `Parallel`, or a mapping from names to several of either.
    n, fraction
        How many lines to keep, or what share of the pool. A smaller pool is kept whole.
    dev
        Held-out target text. The number kept, which may be zero, is then the one that gives it the lowest perplexity,
        as `relang.compare` measures it, when the lines are added to the target;
        ``n`` or ``fraction`` becomes the upper limit.
    method
        ``"moore-lewis"`` (cross-entropy difference), ``"perplexity"`` (under the target's model alone), ``"cynical"``
        (Axelrod 2017) or ``"random"``.
    side
        Which side of a parallel pool is scored: ``"source"``, ``"target"`` or ``"both"``. The default is both for a
        parallel target, else the target side.
    order, smoothing, tokenizer, backend
        As for `relang.train`. The tokenizer learns from the target.
    encoding
        The encoding of the files.
    seed
        Fixes the random sample of the pool.
    executor
        A ``concurrent.futures.Executor`` or a Dask ``Client`` to score the pool on.
    progress
        Whether to show progress bars.

    Returns
    -------
    Selection
        The lines, best first, with their scores and places.

    Raises
    ------
    InputError
        If a corpus cannot be read or has no tokens.
    OptionError
        If none of ``n``, ``fraction`` and ``dev`` is given, or an argument is not allowed.

    See Also
    --------
    relang.borrow : Rewrites a relative's text and weighs it, where this keeps lines as they are.

    References
    ----------
    Moore and Lewis (2010), *Intelligent Selection of Language Model Training Data*. Axelrod (2017), *Cynical Selection
    of Language Model Training Data*.

    Examples
    --------
    >>> target = ["the cat sits on the mat", "the cat sleeps on the sofa"]
    >>> pool = ["shares fell in early trading", "", "the cat sits on the sofa", "the bank raised its rate"]
    >>> select(target, pool=pool, n=1).scores[["line", "sentence"]]
       line                  sentence
    0     3  the cat sits on the sofa
    """
    check_choice("method", method, METHODS)
    at_random = RandomRanker.seeded(seed)
    n = _checked_size(n, fraction, dev)
    unlearned = get_tokenizer(tokenizer)
    order = unlearned.default_order if order is None else order
    choose_trainer(backend, order, smoothing)  # Fails before any work.
    training = Training(int(order), smoothing, backend)
    opened = Pool.of(pool, encoding, executor, progress)
    side = _checked_side(side, target, opened)
    targets = [
        TargetSide(place, *encode_training(_side(target, place, encoding), unlearned, encoding, role="the target"))
        for place in _SIDES[side]
    ]
    dev_lines = None if dev is None else held_out_lines(_side(dev, targets[-1].side, encoding), encoding, "dev")

    prepared = Method.prepare(method, opened, targets, training, at_random)
    limit = n if fraction is None else max(round(fraction * prepared.pool_size()), 1)
    size = limit or _FIRST_RANKING
    kept, pool_size = prepared.best(size)
    curve = None
    while dev_lines is not None:
        curve = _dev_curve(targets[-1], kept, dev_lines, training, progress)
        best_size = int(curve["perplexity"].idxmin())
        if limit or best_size < size:
            kept = kept[:best_size]
            break
        size *= 4
        kept = prepared.best(size).rows

    # The number kept gives the same lines even without dev=, except where it also sets the shortlist's size.
    amount = {"n": len(kept)} if kept and method != "cynical" else {"n": n, "fraction": fraction}
    settings: dict[str, Any] = {"method": method, **amount, "order": training.order, "smoothing": smoothing}
    settings |= {"tokenizer": tokenizer, "backend": backend, "seed": at_random.seed}
    if opened.parallel or side == "source":
        settings["side"] = side
    return Selection(scores_table(kept, opened), pool_size, curve, settings, training.backends_used)


def _dev_curve(
    target: TargetSide, ranked: list[ScoredRow], dev: list[str], training: Training, progress: bool
) -> pd.DataFrame:
    """`compare`'s perplexity of the target plus all the rows, the best half, the best quarter, and so on to none."""
    lines = side_of((row.text for row in ranked), target.side)
    text = concatenate([target.text, Encoder(target.tokenizer).encode(lines)])
    sizes = sorted({0, *(math.ceil(len(lines) / 2**halvings) for halvings in range(len(lines).bit_length() + 1))})
    perplexities = []
    with progress_bar(sizes, label="trying sizes", show=progress, unit="models") as bar:
        for size in bar:
            model = training.train(text.take(np.arange(target.text.lines + size)).compact(), target.tokenizer)
            perplexities.append(compare([model], dev, progress=False)["perplexity"].iloc[0])
    return pd.DataFrame({"perplexity": perplexities}, index=pd.Index(sizes, name="n"))


def _checked_size(n: int | None, fraction: float | None, dev: object) -> int | None:
    if n is not None and fraction is not None:
        raise OptionError("give n= or fraction=, not both")
    if n is None and fraction is None and dev is None:
        raise OptionError("say how much to keep: n=, fraction=, or dev= to find the best size")
    if fraction is not None and not (isinstance(fraction, Real) and 0 < fraction <= 1):
        raise OptionError(f"fraction={fraction!r} is not allowed: give a number above 0 and at most 1")
    return None if n is None else check_integer("n", n, 1)


def _checked_side(side: str | None, target: object, pool: Pool) -> str:
    paired = isinstance(target, Parallel)
    side = check_choice("side", side or ("both" if paired and pool.parallel else "target"), _SIDES)
    if side == "both" and not (paired and pool.parallel):
        raise OptionError("side='both' needs a Parallel target and a Parallel pool")
    return side


def _side(corpus: Corpus | Parallel, side: int, encoding: str | None) -> Corpus:
    """The ``SOURCE`` or the ``TARGET`` of a parallel corpus. Any other corpus is both."""
    return [pair[side] for pair in corpus.with_default_encoding(encoding)] if isinstance(corpus, Parallel) else corpus
