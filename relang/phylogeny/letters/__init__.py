"""Distances between texts by n-gram models of their letters.

- ``samples`` reads a text as a bag of words, and ``letter_models`` leads from those to the distances.
- ``ngrams`` puts the n-grams of all texts on one table, and ``training`` gives each text a model on it.
- ``gain`` is the default measure. ``consonants``, ``international`` and ``corrections`` make a distance of it.
- ``perplexity`` scores every text under every model, and ``merging`` builds the paper's tree from that.
"""
