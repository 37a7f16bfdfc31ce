import itertools
import random

import numpy as np
import pytest

import relang
from relang._util.ragged import Ragged
from relang.lm.ngrams.automaton import Automaton, advance
from relang.lm.tokens import BOS, EOS, UNK
from relang.smt.decode.decoder import Decoder, SearchLimits
from relang.smt.decode.options import _COPIED_ORIENTATIONS
from relang.smt.phrases.table import PhraseTable

SOURCE, TARGET = list("abcd"), list("uvwxyz")


def random_model(rng, order):
    lines = [" ".join(rng.choices(TARGET[:5], k=rng.randrange(1, 7))) for _ in range(25)]
    return relang.train(lines, order=order, tokenizer="whitespace").to_backoff()


def log_prob(model, words):
    ids = [model.words.index(word) if word in model.words else UNK for word in words]
    return model.score(np.array([BOS, *ids, EOS])).sum() * np.log(10)


def random_table(rng):
    phrases = [p for n in (1, 2, 3) for p in itertools.product(range(4), repeat=n) if n == 1 or rng.random() < 0.3]
    sources = [phrase for phrase in phrases for _ in range(rng.randrange(1, 3))]
    targets = [rng.choices(range(6), k=rng.randrange(1, 4)) for _ in sources]
    scores = np.array([[rng.uniform(0.05, 1) for _ in range(4)] for _ in sources])
    # Few distinct rows, so that hypotheses do recombine.
    orientations = np.array(rng.choices([[rng.uniform(0.05, 1) for _ in range(6)] for _ in range(2)], k=len(sources)))
    return PhraseTable(SOURCE, TARGET, Ragged.of(sources), Ragged.of(targets), scores, orientations)


def every_translation(sentence, table, model, weights, limit):
    """The best score of each possible output, by trying every derivation."""
    entries = [(["?"], ["?"], [0, 0, 0, 0, 1, 1, 1], np.log(_COPIED_ORIENTATIONS))]
    for source, target, scores, orientations in zip(
        table.source, table.target, table.scores, table.orientations, strict=True
    ):
        fixed = [*np.log(scores), len(target), 1, 0]
        entries.append(([SOURCE[i] for i in source], [TARGET[i] for i in target], fixed, np.log(orientations)))
    best = {}

    def extend(left, output, score, last_start, last_end, last_turns):
        if not left:
            best[output] = max(best.get(output, -np.inf), score)
        for start, (source, target, fixed, orientations) in itertools.product(left, entries):
            end = start + len(source)
            if sentence[start:end] != source or not left.issuperset(range(start, end)):
                continue
            if abs(start - last_end) > limit or (start > min(left) and end - min(left) > limit):
                continue
            orientation = 0 if start == last_end else 1 if end == last_start else 2
            gain = (
                weights[:7] @ fixed
                + weights[7 + orientation] * orientations[orientation]
                + weights[10 + orientation] * last_turns[3 + orientation]
            )
            gain -= weights[13] * abs(start - last_end)
            extend(left.difference(range(start, end)), (*output, *target), score + gain, start, end, orientations)

    extend(set(range(len(sentence))), (), 0, 0, 0, np.zeros(6))
    return {output: score + weights[14] * log_prob(model, output) for output, score in best.items()}


@pytest.mark.parametrize("seed", range(24))
def test_the_n_best_equal_those_of_exhaustive_search(seed):
    rng = random.Random(seed)
    table, model = random_table(rng), random_model(rng, order=1 + seed % 4)
    weights = np.array([rng.uniform(-0.3, 1) for _ in range(15)])
    limit = (0, 2, 3, 6, 3, 4)[seed % 6]
    sentences = [rng.choices([*SOURCE, "?"], k=length) for length in (1, 3, 5 if limit > 3 else 6)]
    (batch,) = Decoder(table, model, str.split).decode(sentences, weights, SearchLimits(2000, limit), n=8)
    outputs = (tuple(batch.options.words[word] for word in run) for run in batch.tokens())
    found = zip(outputs, batch.features @ weights, strict=True)
    for sentence, count in zip(sentences, batch.counts, strict=True):
        expected = every_translation(sentence, table, model, weights, limit)
        own = dict(itertools.islice(found, count))
        assert list(own.values()) == pytest.approx(sorted(expected.values(), reverse=True)[:8], abs=1e-4)
        assert own == pytest.approx({output: expected[output] for output in own}, abs=1e-4)


@pytest.mark.parametrize("limit", [0, 1, 6, 30])
def test_the_narrowest_beam_still_covers_every_token_once(limit):
    rng = random.Random(limit)
    sentence = rng.choices([*SOURCE, "?"], k=200)
    weights = np.array([rng.uniform(-1, 1) for _ in range(13)] + [-1, 1])  # Rewards jumps.
    (batch,) = Decoder(random_table(rng), random_model(rng, 3), str.split).decode(
        [sentence], weights, SearchLimits(1, limit)
    )
    assert sorted(p for step in batch.steps for p in range(step["start"], step["end"])) == list(range(200))
    assert batch.steps["jump"].max() <= limit


def test_the_automaton_scores_like_a_pruned_model_that_lacks_suffixes(tmp_path):
    levels = [
        ["-1\t<unk>", "-99\t<s>\t-0.3", "-0.8\t</s>", "-0.6\tu\t-0.2", "-0.7\tv\t-0.4", "-0.5\tw\t-0.1"],
        ["-0.2\t<s> u\t-0.15", "-0.3\tu v\t-0.25", "-0.35\tw u\t0"],
        ["-0.1\t<s> u w\t-0.05", "-0.12\tu v w\t-0.3"],
        ["-0.01\t<s> u w v", "-0.02\tu v w u"],
    ]
    counts = "".join(f"ngram {n}={len(rows)}\n" for n, rows in enumerate(levels, 1))
    body = "".join(f"\n\\{n}-grams:\n" + "\n".join(rows) + "\n" for n, rows in enumerate(levels, 1))
    (tmp_path / "m.arpa").write_text(f"\\data\\\n{counts}{body}\n\\end\\\n")
    model = relang.load(tmp_path / "m.arpa").to_backoff()
    automaton = Automaton.of(model)
    for words in itertools.product("uvw", repeat=5):
        state, total = automaton.start, 0
        for word in (*words, "</s>"):
            state, step = advance(automaton, state, list(model.words).index(word))
            total += step
        assert total == pytest.approx(log_prob(model, words), abs=1e-5)
