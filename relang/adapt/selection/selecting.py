"""`select`: score a pool, then cut it."""

from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from relang._util.progress import progress_bar
from relang._util.sharding import ExecutorLike
from relang.adapt.selection.cynical import cynical_order
from relang.adapt.selection.pool import Candidate, Pool, PoolLike, side_of
from relang.adapt.selection.rankers import CrossEntropyDifference, ModelRanker, Perplexity, RandomRanker, SideScorer
from relang.adapt.selection.result import Selection
from relang.backends import BackendLike, choose_trainer
from relang.errors import InputError, OptionError, check_choice, check_integer
from relang.lm import Encoded, Encoder, NgramModel, concatenate, encode, encode_training, perplexity
from relang.lm.evaluation import open_log10_probs
from relang.text import Corpus, Parallel, Tokenizer, TokenizerLike, get_tokenizer
from relang.text.reading import reads_files
from relang.training import train_encoded

METHODS = ("moore-lewis", "perplexity", "cynical", "random")

_SIDES = {"source": (0,), "target": (-1,), "both": (0, -1)}
#: Cynical selection chooses among this many lines, or five times as many as it keeps: the best by Moore-Lewis.
_SHORTLIST = 100_000
#: With ``dev=`` alone, this many lines are ranked at first, and more if all of them help.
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
    seed = check_integer("seed", seed, 0, 2**64 - 1)
    n = _checked_size(n, fraction, dev)
    chosen = get_tokenizer(tokenizer)
    order = chosen.default_order if order is None else order
    choose_trainer(backend, order, smoothing)  # Fails before any work.
    trainer = _Trainer(int(order), smoothing, backend)
    rows = Pool(pool, encoding, executor, progress)
    side = _checked_side(side, target, rows)
    targets = {
        place: _Target(*encode_training(_side(target, place, encoding), chosen, encoding, role="the target"))
        for place in _SIDES[side]
    }
    last = _SIDES[side][-1]
    held_out = (
        None if dev is None else encode(_side(dev, last, encoding), targets[last].tokenizer, encoding, role="dev")
    )
    search = _Search(rows, method, targets, trainer, seed, count_first=fraction is not None, progress=progress)
    limit = n if fraction is None else max(round(fraction * search.pool_size), 1)
    size = limit or _FIRST_RANKING
    kept, curve = search.best(size), None
    while held_out is not None:
        curve = _dev_curve(targets[last], side_of([c.row for c in kept], last), held_out, trainer, progress)
        best = int(curve["perplexity"].idxmin())
        if limit or best < size:
            kept = kept[:best]
            break
        kept = search.best(size := 4 * size)
    # The number kept gives the same lines even without dev=, except where it also sets the shortlist's size.
    amount = {"n": len(kept)} if kept and method != "cynical" else {"n": n, "fraction": fraction}
    settings: dict[str, Any] = {
        "method": method,
        **amount,
        "order": trainer.order,
        "smoothing": smoothing,
        "tokenizer": tokenizer,
    }
    settings |= {"backend": backend, "seed": seed} | ({"side": side} if rows.parallel or side == "source" else {})
    return Selection(kept, rows, search.pool_size, curve, settings, trainer.ran)


class _Target(NamedTuple):
    """One side of the target corpus, and the tokenizer that was learned from it."""

    tokenizer: Tokenizer
    text: Encoded


@dataclass
class _Trainer:
    """Trains models that score in process, and remembers on which backends."""

    order: int
    smoothing: str
    backend: BackendLike
    _names: set[str] = field(default_factory=set)

    def __call__(self, text: Encoded, tokenizer: Tokenizer) -> NgramModel:
        model = train_encoded(text, tokenizer, self.order, self.smoothing, self.backend)
        self._names.add(model.backend)
        return model

    @property
    def ran(self) -> str:
        return " and ".join(sorted(self._names)) or "builtin"


class _Search:
    """A method made ready for one pool."""

    def __init__(
        self,
        pool: Pool,
        method: str,
        targets: dict[int, _Target],
        trainer: _Trainer,
        seed: int,
        *,
        count_first: bool,
        progress: bool,
    ) -> None:
        self._pool, self._method, self._targets = pool, method, targets
        self._progress, self.pool_size = progress, 0
        self._ranker: RandomRanker | ModelRanker = RandomRanker(seed)
        needs_sample = method in ("moore-lewis", "cynical")
        if needs_sample or count_first:
            lines = max(len(text.filled_lines) for _, text in targets.values())
            sample = [candidate.row for candidate in self._pass(2 * lines if needs_sample else 1, "sampling the pool")]
        if method != "random":
            scorers: dict[int, SideScorer] = {
                side: CrossEntropyDifference.trained(
                    text, side_of(sample, side), tokenizer, partial(trainer, tokenizer=tokenizer)
                )
                if needs_sample
                else Perplexity(trainer(text, tokenizer))
                for side, (tokenizer, text) in targets.items()
            }
            self._ranker = ModelRanker(scorers)

    def best(self, size: int) -> list[Candidate]:
        if self._method != "cynical":
            return self._pass(size, "scoring the pool")
        shortlist = sorted(self._pass(max(_SHORTLIST, 5 * size), "scoring the pool"), key=lambda c: (c.origin, c.line))
        rows = [candidate.row for candidate in shortlist]
        sides = [Encoder(target.tokenizer).encode(side_of(rows, side)) for side, target in self._targets.items()]
        picks = islice(cynical_order([target.text for target in self._targets.values()], sides), size)
        with progress_bar(
            picks, label="choosing", show=self._progress, total=min(size, len(rows)), unit="lines"
        ) as bar:
            return [shortlist[line]._replace(score=change) for line, change in bar]

    def _pass(self, size: int, label: str) -> list[Candidate]:
        found, self.pool_size = self._pool.best(self._ranker, size, unique=self._method != "perplexity", label=label)
        if not found:
            raise InputError("the pool is empty: it has no line with a token in it")
        return found


def _dev_curve(target: _Target, lines: list[str], dev: Encoded, train: _Trainer, progress: bool) -> pd.DataFrame:
    """Dev perplexity, with an open vocabulary, of the target plus more and more of the lines."""
    text = concatenate([target.text, Encoder(target.tokenizer).encode(lines)])
    sizes = sorted({0, *(-(-len(lines) // 2**step) for step in range(len(lines).bit_length() + 1))})
    perplexities = []
    with progress_bar(sizes, label="trying sizes", show=progress, unit="models") as bar:
        for size in bar:
            model = train(text.take(np.arange(target.text.lines + size)).compact(), target.tokenizer)
            perplexities.append(perplexity(open_log10_probs(model, dev).sum(), dev.predicted.sum()))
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
    """The source (0) or the target (-1) of a parallel corpus. Any other corpus is both."""
    return [pair[side] for pair in corpus.with_default_encoding(encoding)] if isinstance(corpus, Parallel) else corpus
