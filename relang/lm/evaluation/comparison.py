"""Perplexities that can stand side by side."""

from collections.abc import Hashable
from typing import TYPE_CHECKING, Any

import numpy as np

from relang._util.progress import progress_bar
from relang.errors import OptionError, check_choice, check_integer
from relang.lm.evaluation.costs import LineCosts, closed_costs, open_costs
from relang.lm.evaluation.held_out import held_out_lines
from relang.lm.evaluation.model_sets import Models, named_models, shared_tokenizer
from relang.lm.evaluation.significance import paired_gain
from relang.lm.scoring import OOV_CHOICES, line_index, perplexity
from relang.lm.tokens import encode
from relang.lm.vocabularies import word_list
from relang.text import Corpus, TokenizerLike

if TYPE_CHECKING:
    import pandas as pd

#: Bits in one unit of log10 probability.
_BITS = np.log2(10)
_GAIN_COLUMNS = ("gain", "gain_low", "gain_high", "p_value")


def compare(
    models: Models,
    test: Corpus,
    *,
    baseline: Hashable | None = None,
    by: str | None = None,
    dev: Corpus | None = None,
    spelling: Corpus | None = None,
    vocabulary: Corpus | None = None,
    oov: str = "score",
    tokenizer: TokenizerLike | None = None,
    encoding: str | None = None,
    seed: int = 0,
    progress: bool = True,
) -> "pd.DataFrame":
    """The cost of one whole text under each of several models.

    A model pays for an unknown word with ``<unk>``, and then spells it by a letter model of its own vocabulary, so
    knowing fewer words is no advantage. Its ``<unk>`` is first scaled by the one factor that suits the text best.
    Word, subword and character models can stand side by side, and no row depends on the others.

    Parameters
    ----------
    models
        A mapping from names to models, or a list of models. A `Borrowing` stands for its model.
    test
        The text to score.
    baseline
        The name of a model, or its place in the list. Each row then has its ``gain`` on that one: the fall in
        perplexity in percent, with a 95% interval from ``gain_low`` to ``gain_high``, and a two-sided ``p_value``.
        They come from paired resampling of the lines.
    by
        ``"sentence"`` gives a row for each line, in place of a row for each model.
    dev
        The text on which to choose each model's factor for ``<unk>``, in place of ``test``.
    spelling
        A text, usually the training text, from whose words every word model learns to spell, in place of its own
        vocabulary. It suits models whose files have lost rare words to a cut-off.
    vocabulary
        Compare on these words alone, with no spelling and no factor. Any other word is the one event ``<unk>``. A
        model's ``<unk>`` is shared evenly with the words of the vocabulary that it lacks.
    oov
        ``"skip"`` scores only the words of ``vocabulary``, or without one the words that all the models know.
    tokenizer
        Replaces the models' own, as for another tool's model of lower-case words. Unless ``vocabulary`` or
        ``oov="skip"`` is given, a tokenizer of words leaves character and subword models their own.
    encoding
        The encoding of the files.
    seed
        Of the resampling.
    progress
        Whether to show a progress bar.

    Returns
    -------
    DataFrame
        A row per model: ``perplexity`` per word and ``bits_per_character``; the ``tokens`` that it scored, its
        ``oovs`` and ``oov_rate``; the size of its ``vocabulary``, its ``order`` and its ``backend``; and its cost
        per word in two parts, ``ngram_bits`` and ``spelling_bits``.

        With ``by="sentence"``, a row per line: the ``sentence``, its ``word_count``, and under each model's name its
        cost in bits, in two parts under ``NAME_ngrams`` and ``NAME_spelling``. A Series keeps its index.

        With ``vocabulary`` or ``oov="skip"``, the words are the tokens scored, and there are neither bits per
        character nor two parts.

    Raises
    ------
    OptionError
        If the models' tokenizers keep different parts of the text, as when one drops punctuation or keeps capitals.

    See Also
    --------
    LanguageModel.perplexity : One model's figure as other toolkits give it.

    References
    ----------
    Brown, Della Pietra, Della Pietra, Lai and Mercer (1992), *An Estimate of an Upper Bound for the Entropy of
    English*, for spelling unknown words.

    Examples
    --------
    >>> import relang
    >>> models = {"little": relang.train("a"), "more": relang.train(["a car is parked", "a bus is late"])}
    >>> relang.compare(models, "a car is late")["perplexity"].idxmin()
    'more'
    >>> table = relang.compare(models, ["a car is late", "a bus is parked"], by="sentence")
    >>> (table["more"] < table["little"]).tolist()
    [True, True]
    """
    import pandas as pd

    check_choice("oov", oov, OOV_CHOICES)
    seed = check_integer("seed", seed, 0)
    named = named_models(models)
    if by is not None:
        check_choice("by", by, ["sentence"])
    if baseline is not None and by is not None:
        raise OptionError("baseline= adds columns to the row of each model: leave out by=")
    if baseline is not None and baseline not in list(named):
        raise OptionError(f"baseline= must be one of the models' names, {list(named)}, not {baseline!r}")

    lines = held_out_lines(test, encoding, "the test text")
    if vocabulary is None and oov == "score":
        dev_lines = None if dev is None else held_out_lines(dev, encoding, "dev")
        spelling_lines = None if spelling is None else held_out_lines(spelling, encoding, "spelling=")
        scored = open_costs(named, lines, dev_lines, spelling_lines, tokenizer)
    elif dev is not None or spelling is not None:
        raise OptionError("dev= and spelling= serve to spell unknown words, which vocabulary= and oov='skip' do not do")
    else:
        chosen = shared_tokenizer(named, tokenizer)
        words = None if vocabulary is None else word_list(vocabulary, chosen, encoding)
        scored = closed_costs(named, encode(lines, chosen, role="the test text"), words, oov == "skip")
    with progress_bar(scored, label="comparing", show=progress, total=len(named), unit="models") as bar:
        costs = dict(zip(named, bar, strict=True))

    if by is not None:
        return pd.DataFrame(_line_columns(lines, costs), index=line_index(test, len(lines)))
    rows = [_model_row(own, None if baseline is None else costs[baseline], seed) for own in costs.values()]
    return pd.DataFrame(rows, index=pd.Index(list(named), name="model", tupleize_cols=False))


def _model_row(costs: LineCosts, baseline: LineCosts | None, seed: int) -> dict[str, Any]:
    total = costs.total.sum()
    words = costs.words.sum()
    row = {"perplexity": float(perplexity(-total, words))}
    if baseline is not None:
        row.update(zip(_GAIN_COLUMNS, paired_gain(baseline.total, costs.total, costs.words, seed), strict=True))
    if costs.spelling is None:
        return row | costs.facts
    spelling = costs.spelling.sum()
    parts = {"ngram_bits": _BITS * (total - spelling) / words, "spelling_bits": _BITS * spelling / words}
    return row | {"bits_per_character": _BITS * total / costs.characters} | costs.facts | parts


def _line_columns(lines: list[str], costs: dict[Hashable, LineCosts]) -> dict[Hashable, Any]:
    columns: list[tuple[Hashable, Any]] = [("sentence", lines), ("word_count", next(iter(costs.values())).words)]
    columns += [(name, _BITS * own.total) for name, own in costs.items()]
    for name, own in costs.items():
        if own.spelling is not None:
            columns.append((f"{name}_ngrams", _BITS * (own.total - own.spelling)))
            columns.append((f"{name}_spelling", _BITS * own.spelling))
    if len(dict(columns)) < len(columns):
        raise OptionError(f"two of the columns {[name for name, _ in columns]} have one name: rename that model")
    return dict(columns)
