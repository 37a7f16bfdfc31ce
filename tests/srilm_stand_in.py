"""Stand-ins for SRILM's three programs, written from its manual pages. They share no code with relang or with SRILM.

They accept only documented flags, keep SRILM's defaults and traps, and answer in its formats.
"""

import math
import re
import subprocess
import sys
from pathlib import Path

from slow_models import SlowModel

SWITCH = re.compile(r"-(unk|interpolate[1-9]?|kndiscount[1-9]?|wbdiscount[1-9]?|memuse)")
VALUED = re.compile(r"-(order|text|vocab|lm|ppl|debug|gt[1-9]?min|kn[1-9]?)")
UNIGRAMS, LMPLZ = "interpolated", ""


class BackedOffUnigrams(SlowModel):
    def _listed(self, context):
        listed = super()._listed(context)
        if context or self.smoothing == "good-turing":
            return listed
        uniform_share = listed["<unk>"]  # It is never seen, so it has only what every word gets.
        unseen = self.words - set(self.counts[()])
        freed = uniform_share * len(self.words)
        return {word: freed / len(unseen) if word in unseen else p - uniform_share for word, p in listed.items()}


def install(folder, unigrams="interpolated", lmplz=None):
    """Put the three programs in a folder. Each adds its command line to ``calls`` there.

    With ``unigrams="backed-off"``, ``ngram-count`` gives all that it takes from the unigrams to the unseen words, as
    SRILM may despite ``-interpolate``. Given the path of ``lmplz``, it has that program make such a Kneser-Ney model.
    """
    folder.mkdir(parents=True)
    for name in ("ngram-count", "ngram", "compute-best-mix"):
        (folder / name).write_text(
            f"#!{sys.executable} -S\nimport sys\nsys.path.insert(0, {str(Path(__file__).parent)!r})\n"
            f"print({name!r}, *sys.argv[1:], file=open({str(folder / 'calls')!r}, 'a'), flush=True)\n"
            f"import srilm_stand_in as this\nthis.UNIGRAMS, this.LMPLZ = {unigrams!r}, {str(lmplz or '')!r}\n"
            f"this.{name.replace('-', '_')}(sys.argv[1:])\n"
        )
        (folder / name).chmod(0o755)


def parse(arguments):
    flags, arguments = {"-order": "3"}, iter(arguments)
    for flag in arguments:
        if not (SWITCH.fullmatch(flag) or VALUED.fullmatch(flag)):
            print(f'Unknown option "{flag}";  type "-help" for information', file=sys.stderr)
            sys.exit(0)
        flags[flag] = next(arguments) if VALUED.fullmatch(flag) else True
    assert "-unk" in flags, "these stand-ins have no closed vocabulary"
    return flags


def sentences(path):
    lines = Path(path).read_text().split("\n")
    return [line for line in lines if line.split() and not line.startswith("##") and len(line.split()) < 50_000]


def ngram_count(arguments):
    flags = parse(arguments)
    order = int(flags["-order"])
    digits = {n: str(n) if n < 10 else "" for n in range(1, order + 1)}
    smoothing = "kneser-ney" if "-kndiscount" in flags else "witten-bell" if "-wbdiscount" in flags else "good-turing"
    min_counts = [int(flags.get(f"-gt{digit}min", 1 if n < 3 else 2)) for n, digit in digits.items()]
    if smoothing == "good-turing":
        assert "-wbdiscount1" in flags and "-interpolate" not in flags and min_counts == [1, 1, *[2] * 8][:order]
    else:
        assert "-interpolate" in flags and set(min_counts) == {1}
    if LMPLZ and smoothing == "kneser-ney":
        command = [LMPLZ, "-o", str(order), "-S", "64M", "--interpolate_unigrams", "0", "--discount_fallback"]
        subprocess.run([*command, "--text", flags["-text"], "--arpa", flags["-lm"]], check=True)
        return
    fixed = {}
    for n, digit in digits.items():
        if f"-kn{digit}" in flags:
            values = dict(line.split() for line in sentences(flags[f"-kn{digit}"]))
            assert values["mincount"] == "1"
            fixed[n] = tuple(float(values[key]) for key in ("discount1", "discount2", "discount3+"))
    kind = SlowModel if UNIGRAMS == "interpolated" else BackedOffUnigrams
    vocabulary = set(sentences(flags["-vocab"]))  # Any other word is "replaced with the unknown-word token".
    text = [" ".join(w if w in vocabulary else "<unk>" for w in line.split()) for line in sentences(flags["-text"])]
    model = kind(text, order, smoothing, vocabulary, fixed)
    for n in digits:
        if smoothing == "kneser-ney" and n not in fixed and not all(model.counts_of_counts[n][c] for c in (1, 2, 3, 4)):
            sys.exit(f"one of required modified KneserNey count-of-counts is zero, for order {n}")
    rows = {n: [] for n in digits}
    listed = {(*context, word): p for context in model.counts for word, p in model.listed(context).items()}
    for ngram, p in sorted({**listed, ("<s>",): 0, ("-pau-",): 0}.items()):
        bow = f"\t{math.log10(model.bow(ngram)):.7g}" if model.listed(ngram) else ""
        rows[len(ngram)].append(f"{math.log10(p) if p > 1e-12 else -99:.7g}\t{' '.join(ngram)}{bow}\n")
    header = "".join(f"ngram {n}={len(lines)}\n" for n, lines in rows.items())
    body = "".join(f"\n\\{n}-grams:\n{''.join(lines)}" for n, lines in rows.items())
    Path(flags["-lm"]).write_text(f"\n\\data\\\n{header}{body}\n\\end\\\n")


def ngram(arguments):
    flags = parse(arguments)
    assert flags["-debug"] == "2"
    probs, bows = {}, {}
    for line in sentences(flags["-lm"]):
        if "\t" in line:
            prob, words, *bow = line.split("\t")
            probs[tuple(words.split())], bows[tuple(words.split())] = float(prob), float(*bow)
    print("warning: this is only a stand-in", file=sys.stderr)
    total = words = 0
    for line in sentences(flags["-ppl"]):
        print(line)
        tokens, sentence = ["<s>", *line.split(), "</s>"], 0
        for i in range(1, len(tokens)):
            used, score = tuple(tokens[max(0, i + 1 - int(flags["-order"])) : i + 1]), 0
            while used not in probs:
                used, score = used[1:], score + bows.get(used[:-1], 0)
            score += probs[used]
            sentence += score
            more = "..." if i > 1 else ""
            print(f"\tp( {tokens[i]} | {tokens[i - 1]} {more}) \t= [{len(used)}gram] {10**score:.7g} [ {score:.7g} ]")
        print(f"1 sentences, {len(tokens) - 2} words, 0 OOVs\n0 zeroprobs, logprob= {sentence} ppl= 1 ppl1= 1\n")
        total, words = total + sentence, words + len(tokens) - 2
    print(f"file {flags['-ppl']}: 1 sentences, {words} words, 0 OOVs\n0 zeroprobs, logprob= {total} ppl= 1 ppl1= 1")


def compute_best_mix(arguments):
    precision = float(arguments.pop(0).split("=")[1]) if arguments[0].startswith("precision=") else 0.001
    columns = [[10 ** float(line.split()[9]) for line in sentences(f) if line.split()[0] == "p("] for f in arguments]
    weights, change = [1 / len(columns)] * len(columns), 1
    while change > precision:
        totals = [sum(w * p for w, p in zip(weights, row, strict=True)) for row in zip(*columns, strict=True)]
        shares = [sum(p / t for p, t in zip(column, totals, strict=True)) / len(totals) for column in columns]
        change = max(abs(w * share - w) for w, share in zip(weights, shares, strict=True))
        weights = [w * share for w, share in zip(weights, shares, strict=True)]
    print(f"{len(totals)} non-oov words, best lambda ({' '.join(f'{w:.6g}' for w in weights)})")
    print(f"pairwise cumulative lambda (1 {weights[-1]:.6g})")
