"""From audio files to text, through a wav2vec2 or MMS model from Hugging Face and a relang language model.

    pip install torch transformers soundfile
    relang borrow mine.txt --related es=es.txt --tokenizer speech+characters -o mine.relang
    python examples/wav2vec2.py facebook/mms-1b-all mine.relang one.wav two.wav --language glg

It prints each file's text without the language model and with it. ``--logits`` saves the acoustic model's output and
its labels, with which ``relang decode --tune`` can tune the weights.
"""

import argparse
import json
from pathlib import Path

import numpy as np
import soundfile
import torch
from scipy.signal import resample_poly
from transformers import AutoModelForCTC, Wav2Vec2Processor

import relang


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("acoustic_model", help="its name on Hugging Face, such as facebook/wav2vec2-base-960h")
    parser.add_argument("language_model", type=Path, help="a model that relang saved")
    parser.add_argument("audio", type=Path, nargs="+", help="recordings of a sentence or a few each")
    parser.add_argument("--language", metavar="CODE", help="for MMS: the ISO 639-3 code")
    parser.add_argument("--logits", type=Path, metavar="FOLDER", help="write logits.npz and labels.json here")
    args = parser.parse_args()

    processor = Wav2Vec2Processor.from_pretrained(args.acoustic_model)
    acoustic_model = AutoModelForCTC.from_pretrained(args.acoustic_model)
    if args.language:
        processor.tokenizer.set_target_lang(args.language)
        acoustic_model.load_adapter(args.language)
    rate = processor.feature_extractor.sampling_rate

    recordings = []
    for path in args.audio:
        channels, own_rate = soundfile.read(path, always_2d=True)
        samples = resample_poly(channels.mean(axis=1), rate, own_rate)
        with torch.no_grad():
            output = acoustic_model(**processor(samples, sampling_rate=rate, return_tensors="pt"))
        recordings.append(output.logits[0].numpy())

    # A tokenizer may have more tokens than the model has columns.
    labels = processor.tokenizer.convert_ids_to_tokens(list(range(recordings[0].shape[1])))
    decoder = relang.CtcDecoder(relang.load(args.language_model), labels)
    for path, logits, text in zip(args.audio, recordings, decoder.decode_batch(recordings), strict=True):
        print(f"{path}\n  greedy: {processor.decode(logits.argmax(axis=1)).lower()}\n  relang: {text}")

    if args.logits:
        args.logits.mkdir(parents=True, exist_ok=True)
        np.savez(args.logits / "logits.npz", *recordings)
        (args.logits / "labels.json").write_text(json.dumps(labels), encoding="utf-8")


if __name__ == "__main__":
    main()
