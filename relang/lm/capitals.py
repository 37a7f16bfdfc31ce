"""The capitals that words usually have, which a model in lower case would otherwise lose."""

import re
from collections import Counter
from collections.abc import Iterable, Set

from relang.text import Tokenizer

#: Capitals are learned from this many characters at the start of a text, which takes some 30 ms.
CAPITALS_SAMPLE = 1_000_000

#: A chunk after a letter or a comma, where no sentence starts.
_INSIDE_A_SENTENCE = re.compile(r"(?<=[^\W\d_]|,) (\S+)")


def usual_capitals(lines: Iterable[str], tokenizer: Tokenizer, vocabulary: Set[str]) -> tuple[str, ...]:
    """The words of a vocabulary that mostly have capitals inside a sentence, each as it is most often written there.

    Examples
    --------
    >>> from relang.text import get_tokenizer
    >>> usual_capitals(["The UN met in Bonn. The end."], get_tokenizer("words"), {"the", "un", "bonn", "in"})
    ('Bonn', 'UN')
    """
    if not tokenizer.gives_words or tokenizer.as_token("A") == "A":
        return ()
    chunks = Counter(_INSIDE_A_SENTENCE.findall(_head(lines)))
    # Only the words that have a capital somewhere need to be counted, and a chunk's first letters nearly tell them.
    starts = {chunk[:3].lower() for chunk in chunks if chunk != chunk.lower()}
    forms: Counter[str] = Counter()
    for chunk, count in chunks.items():
        if chunk[:3].lower() in starts or not chunk[:3].isalpha():
            for form in [chunk] if chunk.isalpha() else tokenizer.typed_tokens(chunk)[:1]:
                forms[form] += count
    commonest: dict[str, str] = {}
    for form in sorted(forms, key=lambda form: (forms[form], form)):  # In a tie, lower case wins.
        commonest[form.lower()] = form
    capitalised = (form for lower, form in commonest.items() if form != lower)
    return tuple(sorted(form for form in capitalised if tokenizer.as_token(form) in vocabulary))


def _head(lines: Iterable[str]) -> str:
    """The lines that start in the first `CAPITALS_SAMPLE` characters, the last of them cut there."""
    taken = []
    length = 0
    for line in lines:
        taken.append(line.removesuffix("\n"))
        length += len(taken[-1]) + 1
        if length >= CAPITALS_SAMPLE:
            break
    return "\n".join(taken)[:CAPITALS_SAMPLE]
