"""Putting what was learned, and what the user gave, into one rule set."""

from collections import Counter
from dataclasses import replace
from itertools import compress

from anyascii import anyascii

from relang.adapt.transliteration.learning.alphabet import transcribe
from relang.adapt.transliteration.learning.learner import Learner
from relang.adapt.transliteration.learning.names import keeps_names, main_script, script_of
from relang.adapt.transliteration.learning.rule_induction import Cognate, induce_rules
from relang.adapt.transliteration.learning.spelling_evidence import MIN_WEIGHT
from relang.adapt.transliteration.letter_rules import LetterRules
from relang.adapt.transliteration.rule_set import RuleSet, clean_vowels
from relang.adapt.transliteration.rules import Rule, is_clean

#: A name is replaced only by a cognate that is this sure, since another name often looks like it.
_MIN_NAME_CONFIDENCE = 0.6
#: Confidences are kept to two decimals, and a learned rule is never certain.
_LEAST = 0.01
_MOST = 0.99
#: The commonest words give enough cognates for the letter rules.
_MAX_COGNATES = 8000
#: The likeness of shorter words is too often chance.
_MIN_COGNATE_LETTERS = 3
#: A letter is foreign to the target language if its text lacks it, although so many of its words should have it.
_EXPECTED_WORDS = 5
#: It is transcribed with the commonest letters of the target text.
_MAX_TARGET_LETTERS = 100


def assemble(learner: Learner, given: RuleSet, apostrophe_is_letter: bool) -> RuleSet:
    """The rule set with every entry that has a confidence of 0.01 or more, for the commonest words first."""
    reading = given.reading
    found_vowels = "".join(filter(reading.readable.fullmatch, learner.spelling.alphabet.vowels))
    vowels = given.vowels or clean_vowels(found_vowels, reading)
    induced = induce_rules(_cognates(learner, given, apostrophe_is_letter), given.tables, vowels)
    general = _foreign_letters(learner, given)
    if apostrophe_is_letter:
        general["'"] = "'"
    general |= {rule.source: rule.target for rule in induced}
    general |= given.tables["general"]
    entries = _entries(learner, given)
    tables = {
        **given.tables,
        "general": dict(sorted(general.items())),
        "dictionary": {entry.source: entry.target for entry in entries},
    }
    names = list(map(reading.key, compress(learner.related.spellings, learner.related.is_name)))
    keeps = bool(names) and keeps_names(names, LetterRules(tables, vowels).rewrite, set(learner.target.spellings))
    rules = replace(
        given,
        tables=tables,
        confidences={rule: _rounded(value) for rule, value in {**entries, **induced}.items() if value is not None},
        names=given.names.union(filter(reading.can_be_entry, names)) if keeps else given.names,
        keep_capitalised=keeps or given.keep_capitalised,
        vowels=vowels,
    )
    # Out of its word, a letter may pass for its look-alike in another script, and a joiner is dropped.
    rules = rules.only(lambda rule: rule.kind == "dictionary" or is_clean(rule, reading, given.writing))
    rules = rules.with_words(given.tables["dictionary"])
    return replace(rules, confidences={**rules.confidences, **given.confidences})


def _rounded(confidence: float) -> float:
    return round(min(max(confidence, _LEAST), _MOST), 2)


def _entries(learner: Learner, given: RuleSet) -> dict[Rule, float]:
    """Each word's likeliest translation, and its probability."""
    best = learner.best(learner.posterior.right)
    entries: dict[str, tuple[Rule, float]] = {}
    columns = (learner.words, learner.units, learner.posterior.right)
    for word, unit, probability in zip(*(column[best].tolist() for column in columns), strict=True):
        if probability < (_MIN_NAME_CONFIDENCE if learner.related.is_name[word] else _LEAST):
            continue
        source = given.reading.key(learner.related.spellings[word])
        target = learner.target.spellings[unit]
        is_usable = given.reading.can_be_entry(source) and all(map(given.writing.can_be_entry, target.split()))
        if is_usable and source not in given.names:
            entries.setdefault(source, (Rule("dictionary", source, target), probability))
    return dict(entries.values())


def _cognates(learner: Learner, given: RuleSet, apostrophe_is_letter: bool) -> list[Cognate]:
    """The pairs that letter rules are learned from. Names are left out, as they are often spelled the foreign way."""
    weights = learner.cognate_weights * ~learner.related.is_name[learner.words]
    best = learner.best(weights)
    best = best[weights[best] > MIN_WEIGHT][:_MAX_COGNATES]
    return [
        Cognate(word, pieces, weight)
        for typed, pieces, weight in learner.spelling.cognates(learner.words[best], learner.units[best], weights[best])
        if len(word := given.reading.key(typed)) == len(typed) >= _MIN_COGNATE_LETTERS
        and given.reading.readable.fullmatch(word)
        and given.writing.writable.fullmatch("".join(pieces))
        and (apostrophe_is_letter or "'" not in word)
    ]


def _foreign_letters(learner: Learner, given: RuleSet) -> dict[str, str]:
    """For each letter that the target language lacks, in case no cognate has it: target letters romanised alike."""
    related_letters, target_letters = (
        Counter("".join(words)) for words in (learner.spelling.related, learner.spelling.target)
    )
    script = main_script(learner.spelling.related)
    target_script = main_script(learner.spelling.target)
    letters = [letter for letter, _ in target_letters.most_common() if script_of(letter) == target_script]
    letters = list(filter(given.writing.readable.fullmatch, letters))[:_MAX_TARGET_LETTERS]
    rules = {}
    for letter, count in related_letters.most_common():
        is_foreign = (
            script != target_script or count * target_letters.total() >= _EXPECTED_WORDS * related_letters.total()
        )
        is_letter = given.reading.readable.fullmatch(letter) and given.reading.key(letter) == letter != "'"
        if is_foreign and is_letter and letter not in target_letters and script_of(letter) == script:
            rules[letter] = transcribe(letter, letters)
    # A silent letter of another script goes. One that merely has no counterpart stays, so that nothing is lost.
    return {
        letter: written
        for letter, written in rules.items()
        if written or (script != target_script and not anyascii(letter).isalpha())
    }
