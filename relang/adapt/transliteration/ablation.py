"""What each rule of a transliterator does for perplexity."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import pandas as pd

from relang._util.progress import progress_bar
from relang.adapt.transliteration.rewriter import Rewriter
from relang.adapt.transliteration.rule_set import RuleSet
from relang.adapt.transliteration.rules import LETTER_KINDS, Rule
from relang.backends import choose_trainer
from relang.errors import check_integer
from relang.lm import NgramModel
from relang.lm.evaluation import HeldOut, held_out_lines
from relang.lm.ngrams import MAX_ORDER
from relang.lm.tokens import Encoder
from relang.text import Corpus, TokenizerLike, learn_tokenizer


def ablation_table(
    rule_set: RuleSet,
    related: Corpus,
    dev: Corpus,
    entries: int,
    order: int | None,
    tokenizer: TokenizerLike,
    backend: str,
    encoding: str | None,
    progress: bool,
) -> pd.DataFrame:
    """See `Transliterator.ablation`."""
    entries = check_integer("entries", entries, 0)
    lines = held_out_lines(related, encoding, "related")
    dev_lines = held_out_lines(dev, encoding, "dev")
    rewriter = Rewriter(rule_set)
    converted = list(map(rewriter, lines))
    learned = learn_tokenizer(converted, tokenizer)
    order = learned.default_order if order is None else check_integer("order", order, 1, MAX_ORDER)
    trainer = choose_trainer(backend, order, "kneser-ney", many=True)
    encoder = Encoder(learned)
    held_out = HeldOut(dev_lines, learned, "dev")

    def perplexity(text: list[str]) -> float:
        model = NgramModel(trainer.estimate(encoder.encode(text).compact(), order, "kneser-ney"), learned)
        return held_out.perplexity(held_out.scores(model).log10_probs())

    uses, places = _find_uses(rewriter, lines)
    words = [rule for rule, _ in uses.most_common() if rule.kind == "dictionary"]
    letter_rules = list(rule_set.rules(*LETTER_KINDS))
    rules = [*letter_rules, *words[:entries]]
    word_uses, rule_uses = (sum(uses[rule] for rule in group) for group in (words, letter_rules))
    groups = {"nothing": 0, "dictionary": word_uses, "rules": rule_uses, "everything": word_uses + rule_uses}
    table = pd.DataFrame(
        [*((group, "", "", count) for group, count in groups.items()), *((*rule, uses[rule]) for rule in rules)],
        columns=[*Rule._fields, "uses"],
    )
    variants = _variants(rule_set, lines, converted, {rule: places[rule] for rule in rules})
    bar = progress_bar(variants, label="leaving out rules", show=progress, total=len(table), unit="models")
    table["perplexity"] = list(map(perplexity, bar))
    table["change"] = 100 * (table["perplexity"] / table["perplexity"][0] - 1)
    ranked = table[len(groups) :].sort_values("change", ascending=False, kind="stable")
    return pd.concat([table[: len(groups)], ranked], ignore_index=True)


def _find_uses(rewriter: Rewriter, lines: list[str]) -> tuple[Counter[Rule], dict[Rule, set[int]]]:
    """How often each rule fires, and on which lines."""
    chunk_lines = defaultdict(list)
    for number, line in enumerate(lines):
        for chunk in rewriter.chunks(line):
            chunk_lines[chunk].append(number)
    uses: Counter[Rule] = Counter()
    places: dict[Rule, set[int]] = defaultdict(set)
    for chunk, numbers in chunk_lines.items():
        fired: list[Rule] = []
        rewriter.chunk(*chunk, fired)
        for rule in fired:
            uses[rule] += len(numbers)
            places[rule].update(numbers)
    return uses, places


def _variants(
    rule_set: RuleSet, lines: list[str], converted: list[str], places: dict[Rule, set[int]]
) -> Iterator[list[str]]:
    """The text under the whole set, without each of its two halves, untouched, and without each rule in turn."""
    yield converted
    yield list(map(Rewriter(rule_set.only(lambda rule: rule.kind != "dictionary")), lines))
    yield list(map(Rewriter(rule_set.only(lambda rule: rule.kind == "dictionary")), lines))
    yield lines
    for rule, numbers in places.items():
        reduced = Rewriter(rule_set.only(rule.__ne__))
        yield [reduced(lines[number]) if number in numbers else line for number, line in enumerate(converted)]
