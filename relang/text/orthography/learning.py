"""Learn from a text what depends on its language.

Every test is on shares, or on the distinct words, so repeating a text or reordering its lines changes nothing.
"""

import re
from collections.abc import Mapping
from dataclasses import replace

from relang.text.orthography.apostrophes import APOSTROPHES, LETTER_APOSTROPHES, learn_apostrophes, learn_other_letters
from relang.text.orthography.extra_letters import learn_extra_letters
from relang.text.orthography.lookalikes import LETTERS
from relang.text.orthography.optional_marks import learn_optional_marks
from relang.text.orthography.rules import ZERO_WIDTH_SPACE, Orthography
from relang.text.orthography.variants import learn_variants
from relang.text.unicode import beyond_ascii

_ETHIOPIC_WORDSPACE = "\u1361"
_TIBETAN_TSHEGS = "\u0f0b\u0f0c"

#: The rules before any text is seen.
DEFAULT_ORTHOGRAPHY = Orthography(
    variants=tuple(sorted(learn_variants("", dotless_i=False).items())),
    apostrophes=APOSTROPHES,
    initial_apostrophes=LETTER_APOSTROPHES,
    final_apostrophes=LETTER_APOSTROPHES,
    word_links="-\N{HYPHEN}\N{NON-BREAKING HYPHEN}\N{HEBREW PUNCTUATION MAQAF}.@՛՜՞",
    letter_links=":·\N{HYPHENATION POINT}",
    word_spaces=ZERO_WIDTH_SPACE + _ETHIOPIC_WORDSPACE + _TIBETAN_TSHEGS,
    ignored="\N{ARABIC TATWEEL}\N{NKO LAJANYALAN}",
)

#: In the bundled texts that have a dotless i, there is one for every two to four dotted ones.
_DOTLESS_PER_DOTTED = 0.1
#: This many ı outweigh any word that has I as the capital of i.
_MANY_DOTLESS = 20
#: Chinese and Japanese words are about two characters long, and the runs between punctuation marks about ten.
_UNSEGMENTED_RUN = 4
#: Up to this share of a text's characters, Chinese and Japanese are only quoted in it.
_QUOTED_SHARE = 0.2
#: A text with a smaller share of characters beyond ASCII is in the Latin script.
_OTHER_SCRIPT_SHARE = 0.25

_SCRIPTS = {script: re.compile(f"[{letters}]+") for script, letters in LETTERS.items()}
_CHINESE_OR_JAPANESE = re.compile("[\u3041-\u30ff\u3400-\u9fff]+")


def learn_orthography(chunk_counts: Mapping[str, int]) -> Orthography:
    """The orthography of a text.

    Parameters
    ----------
    chunk_counts
        How often each chunk of the text occurs, as `chunk_counts` gives it. A few hundred sentences are enough.

    Returns
    -------
    Orthography
        `DEFAULT_ORTHOGRAPHY`, with what the text shows of its apostrophes, capitals, letters, marks and spaces.

    See Also
    --------
    relang.text.learn_tokenizer : A tokenizer with the orthography of a corpus.

    References
    ----------
    Unicode Standard Annex #29, Unicode Text Segmentation.

    Examples
    --------
    >>> learn_orthography({"ri": 2, "ja'": 1, "che'": 1})
    <Orthography: final apostrophe>
    """
    text = "\n".join(chunk_counts)
    dotless_i = _has_dotless_i(chunk_counts, text)
    return replace(
        DEFAULT_ORTHOGRAPHY,
        variants=tuple(sorted(learn_variants(text, dotless_i=dotless_i).items())),
        other_letters=learn_other_letters(chunk_counts, text),
        space=_usual_space(chunk_counts, text),
        optional_marks=learn_optional_marks(chunk_counts, text),
        dotless_i=dotless_i,
        script=_main_script(text),
        splits_ideographs=_is_unsegmented(chunk_counts, text),
        **learn_apostrophes(chunk_counts),
        **learn_extra_letters(chunk_counts, text),
    )


def _has_dotless_i(chunk_counts: Mapping[str, int], text: str) -> bool:
    dotless = text.count("ı") + text.count("İ")
    if not dotless or dotless <= _DOTLESS_PER_DOTTED * text.count("i"):
        return False
    # A short text in English may have a Turkish name.
    dotted_capitals = (
        chunk for chunk in chunk_counts if chunk == "I" or (chunk[:1] == "I" and chunk.lower() in chunk_counts)
    )
    return dotless >= _MANY_DOTLESS or not any(dotted_capitals)


def _usual_space(chunk_counts: Mapping[str, int], text: str) -> str:
    """A word space that is inside the chunks at least half as often as white space is between them."""
    for space in DEFAULT_ORTHOGRAPHY.word_spaces:
        if space in text:
            inside = sum(
                chunk.strip(space).count(space) * count for chunk, count in chunk_counts.items() if space in chunk
            )
            if 2 * inside >= sum(chunk_counts.values()):
                return space
    return " "


def _main_script(text: str) -> str:
    if len(beyond_ascii(text)) < _OTHER_SCRIPT_SHARE * len(text):
        return "Latin"
    return min(_SCRIPTS, key=lambda script: len(_SCRIPTS[script].sub("", text)))


def _is_unsegmented(chunk_counts: Mapping[str, int], text: str) -> bool:
    """Whether the text's Chinese or Japanese has no spaces between its words."""
    if sum(map(len, _CHINESE_OR_JAPANESE.findall(beyond_ascii(text)))) <= _QUOTED_SHARE * len(text):
        return False
    runs = characters = 0
    for chunk, count in chunk_counts.items():
        found = _CHINESE_OR_JAPANESE.findall(chunk)
        runs += count * len(found)
        characters += count * sum(map(len, found))
    return characters >= _UNSEGMENTED_RUN * runs
