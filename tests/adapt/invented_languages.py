"""Two small related languages whose true correspondence is known."""

import numpy as np

_SOUND_CHANGES = str.maketrans({"k": "q", "o": "ou"})
CYRILLIC = str.maketrans("abdegiklmnopqrstuvz", "абдегиклмнопчрстувз")
#: Related words that are not cognates. One stands for two target words.
IRREGULAR = {"vuz": "el", "zu": "de la"}


def lexicon(size=300):
    random = np.random.default_rng(0)
    syllables = [consonant + vowel for consonant in "bdgklmnprst" for vowel in "aeiou"]
    return list(dict.fromkeys("".join(random.choice(syllables, 3)) for _ in range(size)))


def target_sentences(count, seed):
    """Sentences in which each noun has its article and a few verbs, and each verb a few objects."""
    words, random = lexicon(), np.random.default_rng(seed)
    nouns, verbs = words[:200], words[200:]
    zipf = 1 / np.arange(2, 202)
    sentences = []
    for subject in random.choice(200, count, p=zipf / zipf.sum()):
        verb = (7 * subject + random.integers(3)) % len(verbs)
        thing = (2 * verb + random.integers(6)) % 100 * 2
        sentences.append(f"{'el' if subject % 2 else 'una'} {nouns[subject]} {verbs[verb]} de la {nouns[thing]}.")
    return sentences


def to_related(sentence):
    padded = f" {sentence}"
    for related, target in IRREGULAR.items():
        padded = padded.replace(f" {target} ", f" {related} ")
    return padded.strip().translate(_SOUND_CHANGES)


def related_sentences(count, seed):
    return [to_related(sentence) for sentence in target_sentences(count, seed)]
