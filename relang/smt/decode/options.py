"""The translation options for a batch of sentences."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from relang._util.arrays import Numbering
from relang._util.ragged import Ragged
from relang._util.types import Floats, Ints
from relang.smt.phrases import ORIENTATIONS, PhraseTable

#: The features of an option beside its table scores: word penalty, phrase penalty and unknown-word penalty.
COUNTS = ("words", "phrases", "unknown")

_COPIED_ORIENTATIONS = (0.7, 0.05, 0.25) * 2


@dataclass(frozen=True)
class TranslationOptions:
    """What the table offers for each distinct source phrase, and a copy of each word for which it has nothing."""

    words: list[str]
    target: Ragged  # In ids of ``words``.
    features: Floats  # The logarithms of the table's scores, then ``COUNTS``.
    orientations: Floats  # Logarithms.
    phrases: Ints  # The source phrase that each option translates.
    spans: Ints  # [token of the batch, length - 1]: the source phrase that starts there, or -1.


def gather_options(table: PhraseTable, sentences: Sequence[Sequence[str]]) -> TranslationOptions:
    """Look up every span of the sentences."""
    tokens = [word for sentence in sentences for word in sentence]
    known = table.source_ids
    unknown = Numbering()
    text = Ragged.of([[known[w] if w in known else len(known) + unknown[w] for w in words] for words in sentences])
    left = text.bounds[1:][text.owners()] - np.arange(len(tokens))
    starts, extra = np.nonzero(np.arange(table.max_length) < left[:, None])
    hashes = Ragged(text.values, starts, extra + 1).hashes()
    hashes, examples, phrase_of = np.unique(hashes, return_index=True, return_inverse=True)
    spans = np.full((len(tokens), table.max_length), -1)
    spans[starts, extra] = phrase_of

    matches = table.find(hashes)
    rows = matches.flat()
    copied = np.flatnonzero((matches.lengths == 0) & (extra[examples] == 0))
    used, ids = np.unique(table.target[rows].flat(), return_inverse=True)
    words = Numbering()
    ids = words.numbers(table.target_words[word] for word in used.tolist())[ids]
    copies = words.numbers(tokens[start] for start in starts[examples[copied]].tolist())
    lengths = np.concatenate([table.target.lengths[rows], np.ones(len(copied), np.int32)])

    scores = np.pad(np.log(table.scores[rows]), ((0, len(copied)), (0, 0)))
    features = np.column_stack([scores, lengths, np.ones(len(lengths)), np.arange(len(lengths)) >= len(rows)])
    orientations = np.log(
        np.concatenate(
            [table.orientations[rows], np.broadcast_to(_COPIED_ORIENTATIONS, (len(copied), len(ORIENTATIONS)))]
        )
    )
    target = Ragged.end_to_end(np.concatenate([ids, copies]), lengths)
    return TranslationOptions(
        list(words), target, features, orientations, np.concatenate([matches.owners(), copied]), spans
    )
