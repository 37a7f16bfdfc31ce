"""Whole words for a keyboard, from the text that has been typed so far."""

from collections.abc import Iterable

import regex

from relang._util.caching import once_for_each
from relang.errors import InputError, OptionError, check_integer
from relang.lm import LanguageModel
from relang.lm.hybrid import IDEOGRAPH, HybridModel
from relang.lm.tokens import BOS, SPECIALS
from relang.tasks.completing import as_spelled, completions
from relang.text import DEFAULT_ORTHOGRAPHY, Orthography, Tokenizer, as_read

#: Only this many of the last characters are read, which is more than any model looks back on.
_RECENT = 200
#: The last end of a sentence. Models learn from one sentence to a line, so the text before it would only mislead.
_SENTENCE_END = regex.compile(r"""(?r)[\n\r。]|\p{Sentence_Terminal}["'\p{Pf}\p{Pe}]*\s""")
_LAST_LETTER = regex.compile(r"(?r)\p{L}")
#: What starts a word in capitals throughout. Capitals with an apostrophe between them do not: O'Brien, L'Équipe.
_TWO_CAPITALS = regex.compile(r"\p{Lu}[\p{M}\d]*\p{Lu}")


def suggest(
    model: LanguageModel, text: str, n: int, *, exclude: Iterable[str] = (), known_only: bool = False
) -> list[str]:
    """See `LanguageModel.suggest`."""
    if not isinstance(text, str):
        raise InputError(f"text must be a str, not {type(text).__name__}")
    n = check_integer("n", n, 1)
    tokenizer = model.tokenizer
    rules = tokenizer.orthography or DEFAULT_ORTHOGRAPHY
    context, typed = _split_at_last_word(_last_sentence(text), rules)
    if any(character.isdigit() and character not in rules.extra_letters for character in typed):
        return []
    history = _history(context, tokenizer, rules)
    passed_over = set(_lookup_forms(_word_list(exclude), rules))
    found = _candidates(model, history, typed, n, passed_over, known_only)

    capitals = _usual_capitals(model)
    shown: list[str] = []
    for word, form in zip(found, _lookup_forms(found, rules), strict=True):
        if form not in passed_over and len(shown) <= n:
            passed_over.add(form)
            shown.append(_as_typed(capitals.get(word, word), typed, rules))
    # To offer what has been typed already saves no key, so it comes last.
    return sorted(shown, key=typed.__eq__)[:n]


def _candidates(
    model: LanguageModel, history: list[str], typed: str, n: int, passed_over: set[str], known_only: bool
) -> list[str]:
    """The likeliest words, with enough to spare for those that were passed over and for the word as typed."""
    start = as_spelled(model.tokenizer, typed)
    prefixes = {start}
    if as_spelled(model.tokenizer, "A") == "A":  # A model that keeps capitals has a word in any case that its text had.
        rules = model.tokenizer.orthography or DEFAULT_ORTHOGRAPHY
        prefixes |= {rules.lower(start), rules.title(start), rules.upper(start)}
        start = rules.lookup_form(start)
    wanted = n + sum(form.startswith(start) for form in passed_over) + bool(typed)
    found = [row for prefix in sorted(prefixes) for row in completions(model, history, prefix, wanted, known_only)]
    return [word for word, _ in sorted(found, key=lambda row: -row[1])]


def _word_list(exclude: Iterable[str]) -> list[str]:
    words = [exclude] if isinstance(exclude, str) else list(exclude) if isinstance(exclude, Iterable) else [exclude]
    if not all(isinstance(word, str) for word in words):
        raise OptionError("exclude= must be a collection of words, each a str")
    return words


def _lookup_forms(words: list[str], rules: Orthography) -> list[str]:
    """The form that all the ways to type each word have in common."""
    return rules.lookup_form("\n".join(words)).split("\n") if words else []


def _last_sentence(text: str) -> str:
    recent = text[-_RECENT:]
    end = _SENTENCE_END.search(recent)
    return as_read(recent[end.end() :] if end else recent)


def _split_at_last_word(text: str, rules: Orthography) -> tuple[str, str]:
    """The text before the word that is being typed, and that word so far, which may end in an apostrophe or hyphen."""
    if not text or text[-1].isspace():
        return text, ""
    chunk = text.rsplit(maxsplit=1)[-1]
    letter = _LAST_LETTER.search(chunk)
    # The word is whatever one more letter would belong to.
    next_letter = letter[0] if letter and not IDEOGRAPH.match(letter[0]) else "a"
    starts = [start for start, _ in rules.word_spans(chunk + next_letter)]
    typed = chunk[starts[-1] :] if starts else ""
    if rules.splits_ideographs:
        typed = IDEOGRAPH.split(typed)[-1]
    return text[: len(text) - len(typed)], typed


def _history(context: str, tokenizer: Tokenizer, rules: Orthography) -> list[str]:
    """The tokens before a word, from ``<s>`` on."""
    tokens = [] if tokenizer.word_sentences else tokenizer(context)
    if tokens and tokenizer.separator and rules.clean(context[-1]).isspace():
        tokens.append(tokenizer.separator)
    return [SPECIALS[BOS], *tokens]


@once_for_each
def _usual_capitals(model: LanguageModel) -> dict[str, str]:
    words = model.word_model if isinstance(model, HybridModel) else model
    return {words.tokenizer.as_token(form): form for form in words.capitals}


def _as_typed(word: str, typed: str, rules: Orthography) -> str:
    """A word with the capitals and the apostrophes that its start was typed with."""
    if typed.isupper() and _TWO_CAPITALS.search(typed):
        word = rules.upper(word)
    if apostrophe := next((key for key in typed if key in rules.apostrophes), None):
        word = word.translate(dict.fromkeys(map(ord, rules.apostrophes), apostrophe))
    start = "".join(rules.upper(own) if key.isupper() else own for key, own in zip(typed, word, strict=False))
    return start + word[len(typed) :]
