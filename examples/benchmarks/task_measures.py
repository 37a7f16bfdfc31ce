"""The measures of tasks.py: word errors, keystrokes, and a simulated acoustic model."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence

import numpy as np
import regex
from rapidfuzz.distance import Levenshtein

#: The simulated model's mean logits: of the true character, of a true blank, and of what each is confused with.
TRUE_CHARACTER = 10.4
TRUE_BLANK = 13.0
SIMILAR_LETTER = 6.0
BLANK_FOR_LETTER = 5.0
BLANK_FOR_SPACE = 6.0
SPACE_FOR_BLANK = 4.0
NOISE = 2.0

_VOWELS = "aeiouyæаеіоуыэюя"
_STROKED = {"ł": "l", "đ": "d", "ð": "d", "ø": "o"}


def spoken(lines: Iterable[str]) -> list[str]:
    """Each line's words in lower case, without digits or punctuation. Lines without words are dropped."""
    sentences = []
    for line in lines:
        text = unicodedata.normalize("NFC", line.lower()).replace("’", "'")
        sentences.append(" ".join(regex.findall(r"[\p{L}\p{M}]++(?:'[\p{L}\p{M}]++)*", text)))
    return list(filter(None, sentences))


def common_characters(lines: list[str]) -> list[str]:
    """The characters that stand at least five times in a text."""
    counts = Counter(character for line in lines for character in line)
    return [character for character in sorted(counts) if counts[character] >= 5]


def spread(lines: list[str], characters: list[str], count: int) -> list[str]:
    """At most ``count`` of the lines that have only these characters, from all through the text."""
    usable = [line for line in lines if not set(line).difference(characters)]
    count = min(count, len(usable))
    return [usable[place] for place in np.arange(count) * len(usable) // count]


def word_errors(truths: Sequence[str], guesses: Sequence[str]) -> float:
    """The word error rate, in percent."""
    pairs = [(truth.split(), guess.lower().split()) for truth, guess in zip(truths, guesses, strict=True)]
    return 100 * sum(Levenshtein.distance(*pair) for pair in pairs) / sum(len(truth) for truth, _ in pairs)


def without_marks(text: str) -> str:
    decomposed = unicodedata.normalize("NFD", text)
    return "".join(
        _STROKED.get(character, character) for character in decomposed if not unicodedata.combining(character)
    )


def keys_saved(suggest: Callable[..., list[str]], sentences: list[str]) -> float:
    """The percentage of keys saved by a typist who sees three words before each letter, and takes the right one.

    Taking a word costs one tap and also types its space. A word that was passed over is not shown again.
    """
    saved = 0
    for sentence in sentences:
        for word in regex.finditer(r"\S+", sentence):
            seen: set[str] = set()
            for cursor in range(word.start(), word.end()):
                seen = seen.union(map(str.lower, suggest(sentence[:cursor], n=3, exclude=seen)))
                if word[0] in seen:
                    saved += word.end() - cursor
                    break
    return 100 * saved / sum(len(sentence) + 1 for sentence in sentences)


def simulated_logits(characters: list[str], sentences: list[str], seed: int) -> list[np.ndarray]:
    """SIMULATED logits for the labels ``["", *characters]``: a frame for each character, and a blank one after it.

    A letter is confused with the blank, with the letters that differ from it by a diacritic, and with two other vowels
    or consonants of its script. The errors are independent, which flatters any language model.
    """
    means = _mean_logits(["", *characters])
    random = np.random.default_rng(seed)
    recordings = []
    for sentence in sentences:
        truth = np.zeros(2 * len(sentence), int)
        truth[::2] = [1 + characters.index(character) for character in sentence]
        recordings.append(random.normal(means[truth], NOISE).astype(np.float32))
    return recordings


def _mean_logits(labels: list[str]) -> np.ndarray:
    """A row for each true label."""
    random = np.random.default_rng(0)
    bases = np.array([without_marks(label) for label in labels])
    classes = np.array([2 * (base in _VOWELS) + (label > "Ѐ") for base, label in zip(bases, labels, strict=True)])
    space = labels.index(" ")
    classes[[0, space]] = -1
    means = np.zeros((len(labels), len(labels)))
    for letter in np.flatnonzero(classes >= 0):
        similar = np.flatnonzero((classes == classes[letter]) & (np.arange(len(labels)) != letter))
        means[letter, random.permutation(similar)[:2]] = SIMILAR_LETTER
        means[letter, similar[bases[similar] == bases[letter]]] = SIMILAR_LETTER
    means[:, 0] = BLANK_FOR_LETTER
    means[space, 0] = BLANK_FOR_SPACE
    means[0, space] = SPACE_FOR_BLANK
    means[np.diag_indices(len(labels))] = TRUE_CHARACTER
    means[0, 0] = TRUE_BLANK
    return means
