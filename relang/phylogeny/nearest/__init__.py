"""The closest languages to a text.

- `nearest`, in ``ranking``, is the public function.
- ``candidates`` holds the texts to rank, and ``model_bank`` their letter models.
- ``scoring`` measures how well each candidate predicts a text, and ``verdicts`` says how far to trust that.
"""

from relang.phylogeny.nearest.ranking import nearest

__all__ = ["nearest"]
