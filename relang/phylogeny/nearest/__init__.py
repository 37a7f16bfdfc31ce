"""The closest languages to a text.

- `nearest`, in ``ranking``, is the public function, and ``ranker`` does its work.
- ``spellings`` reads a text, and ``weighted_words`` says how much each of its words counts.
- ``candidates`` holds the texts to rank, ``model_bank`` their letter models, and ``cache`` those of the bundled texts.
- ``scoring`` measures how well each candidate predicts a text, and ``verdicts`` says how far to trust that.
"""

from relang.phylogeny.nearest.ranking import nearest

__all__ = ["nearest"]
