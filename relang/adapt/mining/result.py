"""What `relang.mine` returns."""

from relang.adapt.selection import KeptLines


class MinedLines(KeptLines):
    """The lines that were found, likeliest first. They can be passed wherever a corpus is taken.

    Attributes
    ----------
    scores : DataFrame
        A row per line found: ``origin``, ``line`` (from 1), ``probability`` (that it is in the seed's language), and
        the text in ``sentence``, or for a parallel pool in ``source`` and ``target``. A pool that is a pandas Series
        gives its index.
    pool_size : int
        How many lines of the pool are not blank.
    settings : dict
        The keywords of `relang.mine` that find the same lines again.

    See Also
    --------
    relang.mine : Makes one.
    """

    def _summary(self) -> str:
        least = self.settings["min_probability"]
        return f"{len(self):,} of {self.pool_size:,} lines, with a probability of at least {least:g}"
