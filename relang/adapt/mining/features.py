"""A line as the set of its words and of the letter n-grams within them, hashed."""

from collections.abc import Sequence

import numpy as np
import regex
from scipy import sparse

from relang._util.jit import kernel, kernel_input
from relang._util.types import Ints
from relang.text import Tokenizer

#: The longest n-gram, with the space on either side of a word as a letter.
ORDER = 4
#: The start of a line is evidence enough, and a line may be a whole document.
MAX_CHARACTERS = 1000

_HASH_BITS = 22
#: 2^64 over the golden ratio, as in Fibonacci hashing.
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_IGNORED = 0
_LINE_END = ord("\n")
_SPACE = ord(" ")
_LETTER = regex.compile(r"[\p{L}\p{M}]")
_INVISIBLE = regex.compile(r"[\p{Cf}--\u200b]", regex.VERSION1)
_APOSTROPHES = "'’‘ʼʻ"


def hashed_ngrams(lines: Sequence[str], tokenizer: Tokenizer | None = None) -> sparse.csr_array:
    """Lines by hashes, with a 1 for each feature that a line has. Without a tokenizer, words are runs of letters."""
    starts = (line[:MAX_CHARACTERS] for line in lines)
    if tokenizer is not None:
        starts = (" ".join(tokenizer(start)).replace("\n", " ") for start in starts)
    text = "".join(f" {start} \n" for start in starts)
    codes: Ints = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<i4")
    if tokenizer is None:
        codes = _as_letters(codes)
    hashes = np.empty(ORDER * len(codes), np.int32)
    line_starts = np.zeros(len(lines) + 1, np.int32)
    _hash_lines(kernel_input(codes, np.uint32), np.full(1 << _HASH_BITS, -1, np.int32), hashes, line_starts)
    cells = np.ones(line_starts[-1], np.float32), hashes[: line_starts[-1]], line_starts
    return sparse.csr_array(cells, (len(lines), 1 << _HASH_BITS))


def _as_letters(codes: Ints) -> Ints:
    """Code points in lower case, with one apostrophe, without invisible marks, and with a space for all else."""
    present = np.flatnonzero(np.bincount(codes))
    table = np.zeros(codes.max(initial=0) + 1, np.uint32)
    table[present] = [_as_letter(chr(code)) for code in present.tolist()]
    letters = table[codes]
    return letters[letters != _IGNORED]


def _as_letter(character: str) -> int:
    if character in _APOSTROPHES:
        return ord("'")
    if character == "\n" or _LETTER.match(character):
        return ord(character.lower()[0])
    return _IGNORED if _INVISIBLE.match(character) else _SPACE


@kernel
def _hash_lines(codes: Ints, last_line: Ints, hashes: Ints, line_starts: Ints) -> None:
    """Write each line's distinct hashes. A line starts and ends with a space; ``last_line`` starts as all -1."""
    line = count = word_start = 0
    for end in range(len(codes)):
        if codes[end] == _LINE_END:
            line += 1
            line_starts[line] = count
            word_start = end + 1
            continue
        ends_word = codes[end] == _SPACE
        if ends_word and end <= word_start + 1:
            word_start = end
            continue
        # The n-grams that end here grow to the left. At the end of a word, the last of them is the whole word.
        whole = end - word_start + 1
        state = np.uint64(1)
        for length in range(1, 1 + (whole if ends_word else min(whole, ORDER))):
            state = ((state ^ (state >> np.uint64(29))) + np.uint64(codes[end + 1 - length])) * _MULTIPLIER
            if (ends_word and length == 1) or ORDER < length < whole:
                continue
            found = state >> np.uint64(64 - _HASH_BITS)
            if last_line[found] != line:
                last_line[found] = line
                hashes[count] = found
                count += 1
        if ends_word:
            word_start = end
