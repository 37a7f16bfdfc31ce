"""Which texts and words `borrow` uses.

- ``target`` holds out parts of the target text.
- ``donor`` reads a related text, ``shortlist`` predicts its worth, and ``rewriting`` turns it into the target language.
- ``overlap`` finds its copies and translations of held-out lines, and ``new_words`` chooses among its words.
"""

from relang.adapt.borrowing.texts.donor import Donor, EncodedText, RelatedText
from relang.adapt.borrowing.texts.new_words import Lexicon, NewWords, WordCandidates, WordChooser
from relang.adapt.borrowing.texts.rewriting import RewrittenDonor, count_translated, rewrite, without_copies
from relang.adapt.borrowing.texts.shortlist import similarity
from relang.adapt.borrowing.texts.target import Split, TargetText, splits_of

__all__ = [
    "Donor",
    "EncodedText",
    "Lexicon",
    "NewWords",
    "RelatedText",
    "RewrittenDonor",
    "Split",
    "TargetText",
    "WordCandidates",
    "WordChooser",
    "count_translated",
    "rewrite",
    "similarity",
    "splits_of",
    "without_copies",
]
