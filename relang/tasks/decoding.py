"""Decoding the output of a CTC acoustic model with a language model."""

import json
import math
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import groupby, pairwise
from numbers import Real
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from relang._util.arrays import starts_of_runs
from relang._util.parallel import thread_map
from relang._util.result import Result
from relang._util.types import Ints
from relang.errors import InputError, OptionError, check_integer
from relang.files import PathLike, check_output, write_text
from relang.lm import LanguageModel, as_model
from relang.lm.hybrid import Stepper, stepper_of
from relang.lm.tokens import BOS
from relang.tasks.label_symbols import as_model_reads
from relang.tasks.labels import LabelList, label_list, label_texts, read_json
from relang.tasks.logits import frames_of, recordings
from relang.tasks.search import Frames, Limits, Weights, search
from relang.tasks.tuning import tuned_weights
from relang.text import Corpus, get_tokenizer, nfc, read_lines
from relang.text.reading import sources_of

#: Within about 1% of the fewest errors on real and simulated dev sets together ("defaults" in benchmarks/tasks.py).
_DEFAULTS = Weights(lm_weight=0.8, character_bonus=1.6, word_bonus=-1.6)
#: The letters of an alphabet have up to about this entropy, in nats. Hangul has 5.9, and Chinese 6.8.
_ALPHABET_ENTROPY = 3.8
#: On real speech, a margin of 10 nats finds texts as good as one of 25 does, in a third of the time.
_MARGIN = 10.0
#: Tuning decodes some 70 times, with a beam no wider than this. With 32, search errors misled it on real speech.
_TUNING_BEAM = 64
#: In tuning, a wrong character counts as this much of a wrong word. It steadies the count on a small dev set.
_CHARACTER_ERROR = 0.25
_MAX_BEAM = 10_000
_MAX_WEIGHT = 100
_FILE_FORMAT = 1


class TimedWord(NamedTuple):
    """A word, and when it starts and ends."""

    word: str
    start: float
    end: float


class Transcript(NamedTuple):
    """One reading of a recording. Its ``score`` is in nats, and higher is better. Times are counted in frames."""

    text: str
    score: float
    words: list[TimedWord]


class CtcDecoder(Result):
    """Turns the output of a CTC acoustic model into text, with the help of a language model.

    A text's score is its acoustic log probability, summed over all its alignments, plus ``lm_weight`` times the
    language model's log probability, plus the bonuses. No word is impossible.

    Parameters
    ----------
    lm
        A model of characters, of words, or of both, which is best.
    labels
        The acoustic model's labels in the order of its columns, a mapping from label to column, or the ``Path``
        of either, such as ``vocab.json``. They may be characters or subwords. Special tokens such as ``<s>`` write
        nothing. Labels that are all capitals give text in the language model's case.
    blank
        The label or the column of the blank. The default is a label such as ``"<pad>"`` or ``""``, or a ``"-"`` or
        ``"_"`` in the first column, or else one more column after the labels.
    space
        The label or the column that separates words. The default is ``" "`` or ``"|"``, and ``▁`` in subwords.
    beam
        How many hypotheses are kept after each frame.
    lm_weight, character_bonus, word_bonus
        The weight of the language model, and the nats that each character and each word adds. `tune` sets them.
        The default weight is 0.8, and less for a script with hundreds of characters.

    Attributes
    ----------
    lm : LanguageModel
    labels : list of str
    settings : dict
        The keywords, so ``CtcDecoder(lm, labels, **decoder.settings)`` is the same decoder.

    Raises
    ------
    OptionError
        If the model's tokens are subwords, or it has few letters in common with the labels.

    References
    ----------
    Hannun, Maas, Jurafsky and Ng (2014), *First-Pass Large Vocabulary Continuous Speech Recognition using
    Bi-Directional Recurrent DNNs*.

    Examples
    --------
    >>> import relang
    >>> lm = relang.train(["a cat", "a cab", "a cat"], tokenizer="characters")
    >>> decoder = CtcDecoder(lm, ["<pad>", "|", "A", "C", "T"])
    >>> logits = [[0, 0, 9, 0, 0], [0, 9, 0, 0, 0], [0, 0, 0, 8, 9], [0, 0, 9, 0, 0], [0, 0, 0, 0, 9]]
    >>> decoder.decode(logits)  # The acoustic model alone prefers "a tat".
    'a cat'
    """

    def __init__(
        self,
        lm: LanguageModel,
        labels: LabelList,
        *,
        blank: str | int | None = None,
        space: str | int | None = None,
        beam: int = 100,
        lm_weight: float | None = None,
        character_bonus: float = _DEFAULTS.character_bonus,
        word_bonus: float = _DEFAULTS.word_bonus,
    ) -> None:
        self.lm = as_model(lm, "lm")
        self.labels = label_list(labels)
        self._beam = check_integer("beam", beam, 1, _MAX_BEAM)
        stepper = stepper_of(self.lm)
        lm_weight = _default_lm_weight(stepper) if lm_weight is None else lm_weight
        self._weights = _checked(Weights(lm_weight, character_bonus, word_bonus))
        self._texts = label_texts(self.labels, blank, space)
        self._labels, self._in_case = as_model_reads(self._texts, stepper)
        super().__init__({"blank": blank, "space": space, "beam": self._beam, **self._weights._asdict()})
        self.add_sources(self.lm.sources | sources_of(labels))

    def decode(self, logits: Any) -> str:
        """The best text for one recording.

        Parameters
        ----------
        logits
            An array or a tensor of frames by labels: raw logits, log probabilities or probabilities.

        Returns
        -------
        str
            Words with one space between them; ``""`` for no frames.

        Raises
        ------
        InputError
            If the shape does not fit the labels, or a value is NaN.
        """
        return self._best_text(self._frames(logits), self._weights, self._beam)

    def decode_batch(self, batch: Iterable[Any], lengths: Iterable[int] | None = None) -> list[str]:
        """`decode` for many recordings, on threads.

        ``batch`` holds an array for each recording, or is one padded array. Then ``lengths`` has the number of frames
        of each that are not padding. Padding with one value, such as 0 or -100, is left out without it.
        """

        def decode(numbered: tuple[int, Any]) -> str:
            number, logits = numbered
            try:
                return self.decode(logits)
            except InputError as error:
                raise InputError(f"recording {number}: {error}") from None

        return list(thread_map(decode, enumerate(recordings(batch, lengths), 1)))

    def n_best(self, logits: Any, n: int = 10) -> list[Transcript]:
        """Up to ``n`` different texts for a recording, best first, each with its ``text``, ``score`` and ``words``."""
        n = check_integer("n", n, 1, _MAX_BEAM)
        # Those below the best have to be sought further down.
        limits = Limits(n, max(self._beam, n), _MARGIN * (1 + math.log(n)))
        paths, scores = self._search(self._frames(logits), self._weights, limits)
        return [
            Transcript(self._text_of(path), score, list(self._timed_words(path)))
            for path, score in zip(paths, scores.tolist(), strict=True)
        ]

    def word_timings(self, logits: Any, frame_seconds: float = 1) -> list[TimedWord]:
        """The words of the best text, each with its ``start`` and ``end``.

        Times are in frames, or in seconds if ``frame_seconds`` is the length of a frame: 0.02 for wav2vec2.
        """
        if not isinstance(frame_seconds, Real) or not 0 < frame_seconds < math.inf:
            raise OptionError(f"frame_seconds={frame_seconds!r} is not allowed: give the length of a frame, as in 0.02")
        words = self.n_best(logits, 1)[0].words
        return [TimedWord(word, *(round(frame * frame_seconds, 6) for frame in frames)) for word, *frames in words]

    def tune(
        self,
        dev_logits: Iterable[Any],
        dev_transcripts: Corpus,
        *,
        encoding: str | None = None,
        seed: int = 0,
        progress: bool = True,
    ) -> "CtcDecoder":
        """A new decoder, with the weights that make the fewest errors on some recordings.

        Parameters
        ----------
        dev_logits
            An array for each recording. Fifty sentences are enough. The language model must not have been trained on
            their transcripts.
        dev_transcripts
            A line for each recording. Capitals and punctuation do not count.
        encoding
            The encoding of a file of transcripts.
        seed
            For the weights that are tried.
        progress
            Whether to show a progress bar.

        Returns
        -------
        CtcDecoder
            Its ``settings`` have the weights.

        Raises
        ------
        InputError
            If there are no recordings, or not as many transcripts.
        """
        from rapidfuzz.distance.Levenshtein import distance

        frames = [self._frames(logits) for logits in recordings(dev_logits)]
        words_of = get_tokenizer("speech")
        truths = [words_of(line) for line in read_lines(dev_transcripts, encoding)]
        if len(frames) != len(truths) or not any(truths):
            raise InputError(
                f"tuning needs recordings with a transcript for each, not {len(frames):,} with {len(truths):,} "
                "line(s), and some words among them"
            )

        def errors(weights: Weights) -> float:
            texts = thread_map(partial(self._best_text, weights=weights, beam=min(self._beam, _TUNING_BEAM)), frames)
            pairs = list(zip(truths, map(words_of, texts), strict=True))
            character_errors = sum(distance(" ".join(truth), " ".join(guess)) for truth, guess in pairs)
            return sum(distance(truth, guess) for truth, guess in pairs) + _CHARACTER_ERROR * character_errors

        weights = tuned_weights(errors, self._weights, check_integer("seed", seed, 0), progress)
        tuned = CtcDecoder(self.lm, self.labels, **self.settings | weights._asdict())
        tuned.add_sources(self.sources | sources_of(dev_transcripts))
        return tuned

    def save(self, path: PathLike) -> None:
        """Write the labels and the settings as JSON. The language model is saved by itself."""
        check_output(path, ["json"], self.sources)
        data = {"format": _FILE_FORMAT, "labels": self.labels, "settings": self.settings}
        with write_text(path) as file:
            file.write(json.dumps(data, ensure_ascii=False, indent=1, default=int) + "\n")

    @classmethod
    def load(cls, path: PathLike, lm: LanguageModel) -> "CtcDecoder":
        """The decoder that `save` wrote, with its language model."""
        try:
            data = read_json(Path(path))
            if data["format"] > _FILE_FORMAT:
                raise InputError(
                    f"{path} has format {data['format']}, which this version does not know: upgrade relang"
                )
            return cls(lm, data["labels"], **data["settings"])
        except (KeyError, TypeError):
            raise InputError(f"{path} is not a decoder's file, as CtcDecoder.save writes it") from None

    def _frames(self, logits: Any) -> Frames:
        return frames_of(logits, len(self._texts))

    def _search(self, frames: Frames, weights: Weights, limits: Limits) -> tuple[Ints, Any]:
        stepper = stepper_of(self.lm)
        start = stepper.state_after([BOS])
        paths, scores = search(stepper, start, self._labels, frames, weights, limits, collapses_repeats=True)
        return paths[:, :-1], scores  # The last frame only ends the sentence.

    def _best_text(self, frames: Frames, weights: Weights, beam: int) -> str:
        return self._text_of(self._search(frames, weights, Limits(1, beam, _MARGIN))[0][0])

    def _text_of(self, path: Ints) -> str:
        text = "".join(self._texts[label] for label in path[starts_of_runs(path)].tolist())
        return self._in_case(nfc(" ".join(text.split())))

    def _timed_words(self, path: Ints) -> Iterator[TimedWord]:
        starts = np.flatnonzero(starts_of_runs(path)).tolist()
        runs = pairwise([*starts, len(path)])
        characters = [TimedWord(character, start, end) for start, end in runs for character in self._texts[path[start]]]
        for is_space, group in groupby(characters, lambda character: character.word == " "):
            if not is_space:
                letters = list(group)
                word = self._in_case(nfc("".join(letter.word for letter in letters)))
                yield TimedWord(word, letters[0].start, letters[-1].end)

    def _summary(self) -> str:
        weights = ", ".join(f"{name} {value:g}" for name, value in self._weights._asdict().items())
        return f"{len(self.labels):,} labels, beam {self._beam}, {weights}"


def _default_lm_weight(stepper: Stepper) -> float:
    """In a large script each character costs more, so at the usual weight the decoder would leave many out."""
    probs = stepper.probs_after(stepper.state_after([]), np.append(stepper.letters, stepper.ideographs))[0]
    shares = probs[probs > 0] / probs.sum()
    entropy = -float(shares @ np.log(shares))
    return round(_DEFAULTS.lm_weight * _ALPHABET_ENTROPY / max(entropy, _ALPHABET_ENTROPY), 2)


def _checked(weights: Weights) -> Weights:
    for name, value in weights._asdict().items():
        least = 0 if name == "lm_weight" else -_MAX_WEIGHT
        if not isinstance(value, Real) or not least <= float(value) <= _MAX_WEIGHT:
            raise OptionError(f"{name}={value!r} is not allowed: give a number from {least} to {_MAX_WEIGHT}")
    return Weights(*map(float, weights))
