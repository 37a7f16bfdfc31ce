"""A function for each command, named after it."""

from relang.cli.commands.adapting import borrow, select, translate, transliterate
from relang.cli.commands.models import backends, convert, interpolate, perplexity, predict, prune, sample, train
from relang.cli.commands.relatives import cluster, nearest

__all__ = [
    "backends",
    "borrow",
    "cluster",
    "convert",
    "interpolate",
    "nearest",
    "perplexity",
    "predict",
    "prune",
    "sample",
    "select",
    "train",
    "translate",
    "transliterate",
]
