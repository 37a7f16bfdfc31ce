"""Turn a CTC acoustic model's logits into text."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

import relang
from relang.cli.inputs import corpus_of, given, load_model
from relang.cli.options import LINES_FILE, add_output, add_reading, add_shared, output_file
from relang.cli.output import show_lines, show_table
from relang.errors import OptionError


def add_arguments(parser: ArgumentParser) -> None:
    add_shared(parser, "model")
    add = parser.add_argument
    add("logits", nargs="*", type=Path, metavar="LOGITS", help=".npy or .npz files of arrays, frames by labels")
    add("--labels", type=Path, metavar="FILE", help="the acoustic model's vocab.json, or its labels one to a line")
    add("--decoder", type=Path, metavar="FILE", help="in place of --labels: a file from --save-decoder")
    add("--blank", metavar="LABEL", help="the blank, if it has an unusual name")
    add("--space", metavar="LABEL", help="the label between words, if it has an unusual name")
    add("--beam", type=int, help="how many hypotheses to keep (default: 100)")
    add("--lm-weight", type=float, metavar="X", help="the weight of the language model")
    add("--character-bonus", type=float, metavar="X", help="added to the score for each character")
    add("--word-bonus", type=float, metavar="X", help="added to the score for each word")
    add("--tune", nargs=2, type=Path, metavar=("LOGITS", "TEXT"), help="first tune on these, with their transcripts")
    add("--save-decoder", **output_file(["json"], "write the labels and the weights"))
    add("-n", type=int, help="give a table of so many texts for each recording")
    add("--timings", type=float, metavar="SECONDS", help="give a table of word times, for frames of this length")
    add_shared(parser, "--tokenizer --format")
    add_reading(parser)
    add_output(parser, LINES_FILE)


def run(args: Namespace) -> None:
    from relang.tasks import read_logits

    if (args.labels is None) == (args.decoder is None):
        raise OptionError("give one of --labels FILE and --decoder FILE")
    if not args.logits and not args.save_decoder:
        raise OptionError("give .npy or .npz files of logits, or --save-decoder")
    if sum(option is not None for option in (args.n, args.timings, args.output)) > 1:
        raise OptionError("give only one of -n, --timings and -o. A table goes to standard output")
    decoder = _decoder(args)
    if args.save_decoder:
        decoder.save(args.save_decoder)
    recordings = (recording for path in args.logits for recording in read_logits(path))
    if args.n is not None:
        texts = [
            (name, text.text, text.score) for name, logits in recordings for text in decoder.n_best(logits, args.n)
        ]
        _show(texts, ["recording", "text", "score"], args)
    elif args.timings is not None:
        words = [(name, *word) for name, logits in recordings for word in decoder.word_timings(logits, args.timings)]
        _show(words, ["recording", "word", "start", "end"], args)
    elif args.logits:
        show_lines(decoder.decode_batch(logits for _, logits in recordings), args.format, args.output)


def _decoder(args: Namespace) -> "relang.CtcDecoder":
    from relang.tasks import read_logits

    model = load_model(args.model, args)
    labels = args.labels
    settings = given(args, "blank space beam lm_weight character_bonus word_bonus")
    if args.decoder:
        saved = relang.CtcDecoder.load(args.decoder, model)
        labels = saved.labels
        settings = saved.settings | settings
    decoder = relang.CtcDecoder(model, labels, **settings)
    if args.tune is None:
        return decoder
    logits, transcripts = args.tune
    arrays = (array for _, array in read_logits(logits))
    return decoder.tune(arrays, corpus_of([transcripts], args), encoding=args.encoding, progress=not args.quiet)


def _show(rows: list[tuple[Any, ...]], columns: list[str], args: Namespace) -> None:
    import pandas as pd

    show_table(pd.DataFrame(rows, columns=columns), args.format)
