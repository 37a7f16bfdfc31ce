"""Text travels in blocks: many whole lines in one ``str``, with LF after each, so that few steps are taken per line."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from relang.errors import LimitError
from relang.text.unicode import nfc_lines

#: Characters in a line. A long novel on one line fits; a file with no line ends at all is not read for ever.
MAX_LINE_LENGTH = 10_000_000
#: Small enough for the processor's cache.
BLOCK_SIZE = 1 << 17
#: A program on Windows that writes CRLF to a file in text mode, as Python's ``csv`` may, gives CR CR LF.
LINE_END = re.compile(r"\r\r\n|\r\n?|\n")


def lines_of(blocks: Iterable[str]) -> Iterator[str]:
    """The lines of some blocks."""
    return chain.from_iterable(map(split_block, blocks))


def split_block(block: str) -> list[str]:
    """The lines of one block."""
    return block.split("\n")[:-1]


def tidy(block: str) -> str:
    """A block in NFC, without byte order marks."""
    return nfc_lines(without_byte_order_marks(block))


def without_byte_order_marks(block: str) -> str:
    """Files that were joined have one at the start of each."""
    return block.replace("\ufeff", "") if "\ufeff" in block else block  # Searching is faster than replacing.


def blocks_of_sentences(sentences: Iterable[str], size: int = BLOCK_SIZE, first_number: int = 1) -> Iterator[str]:
    """Blocks with a line for each sentence. A line end inside a sentence becomes a space."""
    block: list[str] = []
    filled = 0
    for number, sentence in enumerate(sentences, first_number):
        if len(sentence) > MAX_LINE_LENGTH:
            raise too_long("the text", number)
        if "\n" in sentence or "\r" in sentence:
            sentence = LINE_END.sub(" ", sentence.rstrip("\r\n"))
        block.append(sentence)
        filled += len(sentence) + 1
        if filled > size:
            yield "\n".join(block) + "\n"
            block = []
            filled = 0
    if block:
        yield "\n".join(block) + "\n"


def blocks_of_batch(sentences: Sequence[str], first_number: int = 1) -> Iterable[str]:
    """`blocks_of_sentences` for about a block's worth. It takes no step per sentence if each is one short line."""
    block = "\n".join([*sentences, ""])
    if len(block) <= MAX_LINE_LENGTH and "\r" not in block and block.count("\n") == len(sentences):
        return [block]
    return blocks_of_sentences(sentences, first_number=first_number)


def blocks_of_list(sentences: Sequence[str], size: int = BLOCK_SIZE) -> Iterator[str]:
    """`blocks_of_sentences` for a list of any length."""
    characters = len(sentences) + sum(map(len, sentences))
    step = 1 + size * len(sentences) // max(characters, 1)
    for start in range(0, len(sentences), step):
        yield from blocks_of_batch(sentences[start : start + step], start + 1)


def blocks_of_text(text: str) -> Iterator[str]:
    """The blocks of a text with any line ends."""
    if "\r" in text:
        text = LINE_END.sub("\n", text)
    start = 0
    while start < len(text):
        end = text.find("\n", start + BLOCK_SIZE) + 1 or len(text)
        block = text[start:end].removesuffix("\n")
        last_line = block.rfind("\n") + 1
        if len(block) - last_line > MAX_LINE_LENGTH:
            raise too_long("the text", text.count("\n", 0, start + last_line) + 1)
        yield block + "\n"
        start = end


def batches(lines: Iterable[str], size: int = 2_000_000) -> Iterator[list[str]]:
    """Group lines into lists of about ``size`` characters."""
    batch: list[str] = []
    filled = 0
    for line in lines:
        batch.append(line)
        filled += len(line) + 8  # A blank line takes room too.
        if filled >= size:
            yield batch
            batch = []
            filled = 0
    if batch:
        yield batch


def too_long(name: str, number: int) -> LimitError:
    """The error for a line past `MAX_LINE_LENGTH`."""
    return LimitError(
        f"{name}, line {number:,}: longer than the limit of {MAX_LINE_LENGTH:,} characters. Put a sentence on each line"
    )
