"""A model's methods for one sentence, or the start of one."""

from collections.abc import Sequence
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from relang._util.types import Floats
from relang.errors import OptionError, check_integer
from relang.lm import queries
from relang.lm.distribution import Distribution, as_text
from relang.lm.tokens import BOS, EOS, SPECIALS, escape, history_words, sentence_words
from relang.text import Tokenizer

if TYPE_CHECKING:
    import pandas as pd


class SentenceMethods(Distribution):
    """The part of `LanguageModel` that scores and continues a sentence."""

    tokenizer: Tokenizer

    def score(self, sentence: str, bos: bool = True, eos: bool = True) -> float:
        """The log10 probability of one sentence, as in the ``kenlm`` module. An unknown word counts as ``<unk>``.

        ``bos=False`` does not take the text to start a sentence, and ``eos=False`` does not take it to end one.

        Returns
        -------
        float
            The sum over its tokens.

        Raises
        ------
        InputError
            If ``sentence`` is not a ``str``.

        See Also
        --------
        score_sentences : Many sentences at once, which is faster.

        Examples
        --------
        >>> import relang
        >>> lm = relang.train(["la casa es blanca", "la mesa es blanca"])
        >>> lm.score("La casa es blanca") > lm.score("blanca es casa la")
        True
        """
        scores = self._word_scores(self._from_start(sentence_words(sentence, self.tokenizer), bos))
        return float(scores.sum() if eos else scores[:-1].sum())

    def log10_prob(self, word: str, context: str = "", *, bos: bool = True) -> float:
        """The log10 probability of a word after a context.

        Parameters
        ----------
        word
            A token of the model, as `predict` lists them, or ``"</s>"`` or ``"<unk>"``. Any other text is tokenized,
            and gets the sum over its tokens.
        context
            The sentence so far. For a character model, end it with a space if ``word`` starts a new word.
        bos
            Whether ``context`` starts at the start of a sentence.

        Returns
        -------
        float
            The log10 probability. An unknown word gets that of ``<unk>``.

        Raises
        ------
        OptionError
            If ``word`` holds no token, or is ``<s>``.

        See Also
        --------
        predict : The likeliest words after a context.
        """
        history = self._from_start(history_words(context, self.tokenizer), bos)
        if not isinstance(word, str) or not word:
            raise OptionError(f"word must be a str that is not empty, not {word!r:.40}")
        token = word if word in SPECIALS else escape(word)
        if word.isspace() and self.tokenizer.separator:
            token = self.tokenizer.separator
        words = [token] if token in self.word_ids else sentence_words(word, self.tokenizer)[1:-1]
        if not words or words == [SPECIALS[BOS]]:
            raise OptionError(f"{word!r} holds no token that the model predicts")
        end = [] if words[-1] == SPECIALS[EOS] else [SPECIALS[EOS]]
        return float(self._word_scores([*history, *words, *end])[len(history) :][: len(words)].sum())

    def predict(
        self, context: str = "", n: int | None = 10, *, prefix: str | None = None, bos: bool = True
    ) -> "pd.DataFrame":
        """The likeliest next tokens.

        Parameters
        ----------
        context
            The sentence so far.
        n
            How many to list; ``None`` for all.
        prefix
            List only whole words that start with this, which may be ``""``. A character or subword model spells them
            out, so it can offer words that it has never seen.
        bos
            Whether ``context`` starts at the start of a sentence.

        Returns
        -------
        DataFrame
            ``token`` and its ``log10_prob`` after the context, likeliest first. ``</s>`` is the end of the sentence.
            ``<unk>`` is never listed.

        Raises
        ------
        OptionError
            If ``n`` is below 1, or ``prefix`` is not a ``str``.

        See Also
        --------
        log10_prob : The probability of one word.

        Examples
        --------
        >>> import relang
        >>> lm = relang.train(["el informe de la comisión", "el voto de la comisión", "el fin de la cumbre"])
        >>> lm.predict("El informe de la", n=2)["token"].tolist()
        ['comisión', 'cumbre']
        >>> lm.predict("El informe de la", prefix="cu")["token"].tolist()
        ['cumbre']
        """
        if not isinstance(prefix, str | None):
            raise OptionError(f"prefix= must be a str, not {type(prefix).__name__}")
        history = self._from_start(history_words(context, self.tokenizer), bos)
        return queries.predict(self, self.tokenizer, history, None if n is None else check_integer("n", n, 1), prefix)

    def sample(self, n: int = 1, *, context: str = "", max_tokens: int = 1000, seed: int = 0) -> list[str]:
        """Draw sentences at random, each token by its probability among the tokens other than ``<unk>``.

        Parameters
        ----------
        n
            How many sentences.
        context
            The start of every sentence.
        max_tokens
            A sentence that has not ended is cut off after this many new tokens.
        seed
            The same seed gives the same sentences.

        Returns
        -------
        list of str
            The sentences, with their tokens joined into text.

        Raises
        ------
        OptionError
            If ``n`` or ``seed`` is negative, or ``max_tokens`` is below 1.

        See Also
        --------
        predict : The likeliest next tokens.
        """
        n = check_integer("n", n, 0)
        max_tokens = check_integer("max_tokens", max_tokens, 1)
        random = np.random.default_rng(check_integer("seed", seed, 0))
        sentences = queries.sample(self, history_words(context, self.tokenizer), max_tokens, random)
        return list(map(self.tokenizer.join, islice(sentences, n)))

    def _from_start(self, words: list[str], bos: bool) -> list[str]:
        """Words that start with ``<s>``, without it unless ``bos``."""
        if not (bos or self.scores_fragments):
            raise OptionError(f"bos=False is not possible: this {type(self).__name__} scores only from <s> on")
        return words if bos else words[1:]

    def _word_scores(self, words: Sequence[str]) -> Floats:
        return self.log10_probs(as_text(words))
