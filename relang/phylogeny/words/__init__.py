"""Comparing languages by their words for the same concepts.

- Word lists: `wordlist`, read by `tables` and `cldf`.
- Parallel texts: `aligned` recognises them, `stems` and `extraction` find a word list in them.
- Comparing: `sounds` and `edit_distance` for two words, `comparison` for two languages.
- The evidence for a tree: `wordlist_evidence` and `parallel_evidence`.
"""
