"""A model's methods for one sentence, or the start of one."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any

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
    """The part of `LanguageModel` that scores, continues and mends a sentence."""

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
        self: Any, context: str = "", n: int | None = 10, *, prefix: str | None = None, bos: bool = True
    ) -> "pd.DataFrame":
        """The likeliest next tokens.

        Parameters
        ----------
        context
            The sentence so far.
        n
            How many to list; ``None`` for all.
        prefix
            List only whole words that start with this, which may be ``""``: no punctuation or numbers. A character or
            subword model spells them out, so it can offer words that it has never seen.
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
        import pandas as pd

        if not isinstance(prefix, str | None):
            raise OptionError(f"prefix= must be a str, not {type(prefix).__name__}")
        n = None if n is None else check_integer("n", n, 1)
        history = self._from_start(history_words(context, self.tokenizer), bos)
        if prefix is None:
            rows = queries.likeliest_tokens(self, history, n)
        else:
            import relang.tasks

            rows = relang.tasks.whole_words(self, context, prefix, n, bos)
        return pd.DataFrame(rows, columns=["token", "log10_prob"]).astype({"log10_prob": float})

    def suggest(
        self: Any, text: str = "", n: int = 3, *, exclude: Iterable[str] = (), known_only: bool = False
    ) -> list[str]:
        """Whole words for a keyboard: the likeliest ways to finish the last word or, after a space, the next words.

        A model with characters or subwords also spells words that it has never seen.

        Parameters
        ----------
        text
            What has been typed so far.
        n
            The most words to give.
        exclude
            Words to leave out in whatever case, such as those that the user has passed over.
        known_only
            Give only words that the target text had, and none that were spelled or borrowed. It needs a model of
            words, or of words and characters.

        Returns
        -------
        list of str
            Likeliest first, with the capitals that were typed or that the word usually has. The word as typed so far
            comes last, as it saves no key.

        Raises
        ------
        OptionError
            If ``n`` is below 1, or ``known_only`` is asked of a model without words.

        See Also
        --------
        predict : Tokens with their probabilities.

        Examples
        --------
        >>> import relang
        >>> relang.train(["We met in Berlin.", "We were in Bergen."]).suggest("We met in b")
        ['Berlin', 'Bergen']
        """
        import relang.tasks

        return relang.tasks.suggest(self, text, n, exclude=exclude, known_only=known_only)

    def restore(self: Any, text: str) -> str:
        """Put back the diacritics of a text that was typed without them. Each line is taken for a sentence.

        Case, punctuation, digits, white space, addresses and letters that have marks stay as they are.

        Returns
        -------
        str
            The text with its likeliest diacritics.

        Raises
        ------
        OptionError
            If the model is one of subwords.

        Examples
        --------
        >>> import relang
        >>> relang.train(["la niña está aquí"], tokenizer="characters").restore("La nina esta AQUI.")
        'La niña está AQUÍ.'
        """
        import relang.tasks

        return relang.tasks.restore(self, text)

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
