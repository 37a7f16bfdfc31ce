"""International words, such as *president* and *telephone*: long words that unrelated languages share."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from relang._util.arrays import Numbering, offsets
from relang._util.types import Bools, Floats

# These were tuned on FLORES excerpts, Tatoeba, software messages and the UDHR, where they find about 6% of the tokens.
#: Words are the same if this many consonant classes at their start are. With fewer, words are often alike by chance.
STEM_LENGTH = 5
#: A stem must be in this many texts.
_MIN_TEXTS = 4
#: And this share of the pairs of those texts must be less alike than the median pair.
_MIN_UNRELATED_SHARE = 0.1
#: Stems that are weighed at once.
_BLOCK = 2000


def are_international(consonants: Sequence[Sequence[str]], similarity: Floats) -> list[Bools]:
    """For each text, which of its words are international.

    Parameters
    ----------
    consonants
        The words of each text, in consonant classes.
    similarity
        A first estimate of how alike each two texts are.
    """
    stems = Numbering()
    ids = [stems.numbers(word[:STEM_LENGTH] for word in words) for words in consonants]
    own = [np.unique(text_ids) for text_ids in ids]
    row_starts = offsets(np.array([len(text_ids) for text_ids in own]))
    in_text = sparse.csr_array((np.ones(row_starts[-1]), np.concatenate(own), row_starts)).T.tocsr()
    texts = in_text.sum(axis=1)
    candidates = np.flatnonzero((texts >= _MIN_TEXTS) & [len(stem) == STEM_LENGTH for stem in stems])
    unrelated = (similarity < np.median(similarity)).astype(float)
    international = np.zeros(len(stems), bool)
    for block in np.split(candidates, range(_BLOCK, len(candidates), _BLOCK)):
        unrelated_pairs = (in_text[block] * (in_text[block] @ unrelated)).sum(axis=1)
        international[block] = unrelated_pairs > _MIN_UNRELATED_SHARE * texts[block] * (texts[block] - 1)
    return [international[text_ids] for text_ids in ids]
