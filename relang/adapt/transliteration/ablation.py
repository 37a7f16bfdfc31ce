"""What each rule of a transliterator does for perplexity."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from relang._util.progress import progress_bar
from relang.adapt.transliteration.rules import Rule
from relang.errors import check_integer
from relang.lm.counts import count_ngrams
from relang.lm.encoding import UNK, Encoder, no_tokens
from relang.lm.index import MAX_ORDER
from relang.lm.smoothing import estimate
from relang.text import Corpus, Tokenizer, TokenizerLike, get_tokenizer, read_lines

if TYPE_CHECKING:
    from relang.adapt.transliteration.transliterator import Transliterator


def ablation_table(
    transliterator: "Transliterator",
    related: Corpus,
    dev: Corpus,
    *,
    entries: int = 0,
    order: int = 3,
    tokenizer: TokenizerLike = "words",
    encoding: str | None = None,
    progress: bool = True,
) -> pd.DataFrame:
    """See `Transliterator.ablation`."""
    entries, order = check_integer("entries", entries, 0), check_integer("order", order, 1, MAX_ORDER)
    lines, dev_lines = list(read_lines(related, encoding)), list(read_lines(dev, encoding))
    for corpus, role, text in ((related, "related", lines), (dev, "dev", dev_lines)):
        if not any(map(get_tokenizer(tokenizer), text)):
            raise no_tokens(corpus, role)
    uses, places = _find_uses(transliterator, lines)
    words = [rule for rule, _ in uses.most_common() if rule.kind == "dictionary"]
    rules = [*transliterator.rules, *words[:entries]]
    word_uses = sum(uses[word] for word in words)
    groups = {"nothing": 0, "dictionary": word_uses, "rules": uses.total() - word_uses, "everything": uses.total()}
    table = pd.DataFrame(
        [*((group, "", "", count) for group, count in groups.items()), *((*rule, uses[rule]) for rule in rules)],
        columns=[*Rule._fields, "uses"],
    )
    variants = _variants(transliterator, lines, {rule: places[rule] for rule in rules})
    bar = progress_bar(variants, label="leaving out rules", show=progress, total=len(table), unit="models")
    table["perplexity"] = _perplexities(bar, dev_lines, get_tokenizer(tokenizer), order)
    table["change"] = 100 * (table["perplexity"] / table["perplexity"][0] - 1)
    ranked = table[len(groups) :].sort_values("change", ascending=False, kind="stable")
    return pd.concat([table[: len(groups)], ranked], ignore_index=True)


def _find_uses(transliterator: "Transliterator", lines: list[str]) -> tuple[Counter[Rule], dict[Rule, set[int]]]:
    """How often each rule fires, and on which lines."""
    chunk_lines = defaultdict(list)
    for number, line in enumerate(lines):
        for chunk in line.split():
            chunk_lines[chunk].append(number)
    uses: Counter[Rule] = Counter()
    places: dict[Rule, set[int]] = defaultdict(set)
    for chunk, numbers in chunk_lines.items():
        for rule in transliterator.fired(chunk):
            uses[rule] += len(numbers)
            places[rule].update(numbers)
    return uses, places


def _variants(transliterator: "Transliterator", lines: list[str], places: dict[Rule, set[int]]) -> Iterator[list[str]]:
    """The text under the whole set, without each of its two halves, untouched, and without each rule in turn."""
    converted = transliterator.convert(lines)
    yield converted
    yield transliterator.rules_only().convert(lines)
    yield transliterator.dictionary_only().convert(lines)
    yield lines
    for rule, numbers in places.items():
        reduced = transliterator.without(rule)
        yield [reduced(lines[number]) if number in numbers else line for number, line in enumerate(converted)]


def _perplexities(texts: Iterable[list[str]], dev_lines: list[str], tokenizer: Tokenizer, order: int) -> list[float]:
    """Dev perplexity under a model of each text, on the union of all vocabularies, holding one model at a time."""
    encoder = Encoder(tokenizer)
    dev = encoder.encode(dev_lines)
    results = []
    for lines in texts:
        model = estimate(count_ngrams(encoder.encode(lines).compact(), order), "kneser-ney")
        ids = dev.with_words(model.words).ids
        results.append((model.score(ids).sum(), np.count_nonzero(ids == UNK), len(model.words)))
    totals, unknown, sizes = np.array(results).T
    shared = totals - unknown * np.log10(1 + len(encoder.words) - sizes)
    return (10 ** (-shared / dev.predicted.sum())).tolist()
