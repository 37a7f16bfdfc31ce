"""The CPU time of every public function and every command, on a small and a large input, as one table.

Columns
  small, large   seconds of the function, after one call that is not timed. Each call gets models that are newly loaded
  µs each        the large time for each unit of input
  growth         the large time over the small, divided by the same ratio of sizes. Above 1 is faster than the input
  peer           the large time over that of another tool. "(c)" compares whole commands
  cmd, cmd large seconds of the whole command
  extra          the large command's time less the function's: starting, loading and writing
  imports        the heavy libraries that the command imports

The peers need KenLM's programs and module, pyctcdecode (see tasks.py) and sacrebleu.
"""

import argparse
import compileall
import gc
import re
import subprocess
import sys
import tempfile
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from fnmatch import fnmatch
from functools import partial
from itertools import islice, product
from pathlib import Path
from string import ascii_lowercase

import kenlm
import matplotlib.pyplot as plt
import pandas as pd
from job_inputs import Inputs
from measure import cpu_seconds
from sacrebleu.metrics import BLEU, CHRF
from sacrebleu.significance import PairedTest
from task_measures import without_marks
from tasks import QUIET, pyctcdecode_of

import relang
from relang.factored import FactoredSpec
from relang.files import find_program
from relang.text import word_counts

NO_BAR = {"progress": False}
HEAVY_IMPORTS = ["numba", "pandas", "scipy.sparse", "scipy.optimize", "scipy.stats", "matplotlib", "dask"]
#: Sizes, in lines of text.
CORPUS = 2000, 100_000
MODEL = 2000, 50_000
CALLS = 200
SPEC = FactoredSpec.layered("token-1 token-2 token-3", width=2)
ROW = "{:<29}{:>22}{:>7}{:>6}{:>11}{:>7}{:>21}{:>6}{:>10}{:>6}  {}"


@dataclass
class Case:
    """One job at one size. A command is a string of arguments, with ``{}`` for each of the ``files``."""

    call: Callable[[], object]
    command: str = ""
    files: tuple = ()
    peer: tuple[str, Callable[[], object] | list] | None = None


#: For each job: its unit, its two sizes, and the function that makes a `Case` from the inputs and a size.
JOBS: dict[str, tuple[str, tuple[int, int], Callable[[Inputs, int], Case]]] = {}


def job(name: str, sizes: tuple[int, int], unit: str = "lines", /, **keywords) -> Callable:
    def register(make: Callable) -> Callable:
        JOBS[name] = unit, sizes, partial(make, **keywords)
        return make

    return register


def each(function: Callable, items) -> Callable[[], object]:
    return lambda: deque(map(function, items), maxlen=0)


def saved_plot(draw: Callable, work: Path) -> None:
    draw().figure.savefig(work / "out.png")


def kenlm_model(path: Path) -> kenlm.Model:
    config = kenlm.Config()
    config.show_progress = False
    config.arpa_complain = kenlm.ARPALoadComplain.NONE
    return kenlm.Model(str(path), config)


# Reading and training


@job("read, ELAN", (2000, 20_000), ending="eaf")
@job("read, CoNLL-U", (2000, 20_000), ending="conllu")
@job("read, USFM", (2000, 20_000), ending="usfm")
@job("read, subtitles", (2000, 20_000), ending="srt")
@job("read, text", CORPUS, ending="txt")
def read_text(inputs, size, ending):
    path = inputs.wrapped(size, ending)
    return Case(each(len, relang.read(path)), peer=("splitlines", lambda: path.read_text("utf-8").splitlines()))


@job("read, CSV", CORPUS)
def read_table(inputs, size):
    path = inputs.table(size)
    return Case(each(len, relang.read(path)), peer=("pandas", partial(pd.read_csv, path)))


@job("datasets.udhr", (10, 400), "texts")
def udhr(inputs, size):
    return Case(lambda: relang.datasets.udhr(list(relang.datasets.udhr_languages().index[:size])))


@job("backends.check", (1, 1), "calls")
def backends(inputs, size):
    return Case(relang.backends.check, "backends")


@job("train, subwords", (2000, 20_000), tokenizer="subwords")
@job("train, characters", (2000, 20_000), tokenizer="characters")
@job("train, words", CORPUS, tokenizer="words")
@job("train, whitespace", CORPUS, tokenizer="whitespace")
def train(inputs, size, tokenizer):
    text = inputs.text(size)
    lmplz = [find_program("lmplz"), "-o", "3", "-S", "200M", "--text", text, "--arpa", "out.arpa"]
    return Case(
        partial(relang.train, text, tokenizer=tokenizer, **QUIET),
        f"train {{}} --tokenizer {tokenizer} --backend builtin -o out.arpa",
        (text,),
        ("lmplz", lmplz) if tokenizer == "whitespace" else None,
    )


@job("load, ARPA", MODEL)
def load_arpa(inputs, size):
    path = inputs.model(size, "whitespace", ending="arpa")
    peer = "kenlm", partial(kenlm_model, path)
    return Case(partial(relang.load, path), "convert {} -o out.relang", (path,), peer)


@job("load, .relang", MODEL)
def load_binary(inputs, size):
    return Case(partial(relang.load, inputs.model(size)))


@job("save, .relang", MODEL, ending="relang")
@job("save, ARPA", MODEL, ending="arpa")
def save(inputs, size, ending):
    return Case(partial(relang.load(inputs.model(size)).save, inputs.work / f"out.{ending}"))


@job("prune", MODEL)
def prune(inputs, size):
    path = inputs.model(size)
    call = partial(relang.load(path).prune, 5 * size, **NO_BAR)
    return Case(call, f"prune {{}} --max-ngrams {5 * size} -o out.relang", (path,))


# Scoring: the model and the test text are each of the given size


@job("perplexity", MODEL)
def perplexity(inputs, size):
    path = inputs.model(size, "whitespace")
    test = inputs.text(size, "other pt")
    module = kenlm_model(inputs.model(size, "whitespace", ending="arpa"))
    peer = "kenlm", each(module.score, inputs.lines(size, "other pt"))
    return Case(partial(relang.load(path).perplexity, test, **NO_BAR), "perplexity {} {}", (path, test), peer)


@job("evaluate", MODEL, method="evaluate", command="")
@job("score_tokens", (2000, 10_000), method="score_tokens", command="perplexity {} {} --by token")
@job("score_sentences", MODEL, method="score_sentences", command="perplexity {} {} --by sentence")
@job("evaluate, both units", (500, 5000), method="evaluate", command="perplexity {} {}", tokenizer="both")
def corpus_method(inputs, size, method, command, tokenizer="words"):
    path = inputs.model(size, tokenizer)
    test = inputs.text(size, "other pt")
    return Case(partial(getattr(relang.load(path), method), test, **NO_BAR), command, (path, test))


@job("compare, baseline", (2000, 20_000))
def compare(inputs, size):
    paths = inputs.model(size), inputs.model(size // 2)
    models = dict(zip(("all", "half"), map(relang.load, paths), strict=True))
    test = inputs.text(size, "other pt")
    call = partial(relang.compare, models, test, baseline="half", **NO_BAR)
    return Case(call, "perplexity {} {} --baseline {}", (paths[0], test, paths[1]))


@job("interpolate, both units", (500, 5000), other={"tokenizer": "characters"})
@job("interpolate", (2000, 20_000), other={"name": "it"})
def interpolate(inputs, size, other):
    paths = inputs.model(size), inputs.model(size, **other)
    dev = inputs.text(size // 5, "other pt")
    call = partial(relang.interpolate, list(map(relang.load, paths)), dev=dev, **QUIET)
    return Case(call, "interpolate {} {} --dev {} -o out.relang", (*paths, dev))


@job("Mixture.save, vocabulary", (2000, 20_000), method="save", closed=True)
@job("Mixture.save", (2000, 20_000), method="save", closed=False)
@job("Mixture.evaluate, vocabulary", (2000, 20_000), method="evaluate", closed=True)
@job("Mixture.evaluate", (2000, 20_000), method="evaluate", closed=False)
def mixture_method(inputs, size, method, closed):
    parts = [relang.load(inputs.model(size, name=name)) for name in ("pt", "it")]
    mixture = relang.interpolate(parts, weights=[3, 1], vocabulary=parts[0].vocabulary if closed else None)
    if method == "save":
        return Case(partial(mixture.save, inputs.work / "out.relang"))
    return Case(partial(mixture.evaluate, inputs.text(size, "other pt"), **NO_BAR))


# A model at work: a fixed number of calls, under a model of the given size


@job(f"log10_prob, {CALLS} calls", MODEL)
def log10_prob(inputs, size):
    model = relang.load(inputs.model(size))
    return Case(each(partial(model.log10_prob, "de"), inputs.lines(CALLS, "other pt")))


@job(f"suggest, both, {CALLS} calls", (500, 10_000), method="suggest", tokenizer="both")
@job(f"suggest, {CALLS} calls", MODEL, method="suggest")
@job(f"predict, both, {CALLS} calls", (500, 10_000), method="predict", tokenizer="both")
@job(f"predict, {CALLS} calls", MODEL, method="predict")
@job(f"score, both, {CALLS} calls", (500, 10_000), method="score", tokenizer="both")
@job(f"score, {CALLS} calls", MODEL, method="score")
def sentence_method(inputs, size, method, tokenizer="words"):
    path = inputs.model(size, tokenizer)
    beginnings = [line[:30] for line in inputs.lines(CALLS, "other pt")]
    command = "" if method == "score" else f"{method} {{}} {{}}"
    return Case(each(getattr(relang.load(path), method), beginnings), command, (path, beginnings[0]))


@job("sample, both, 20 lines", (500, 10_000), tokenizer="both", lines=20)
@job(f"sample, {CALLS} lines", MODEL, tokenizer="words", lines=CALLS)
def sample(inputs, size, tokenizer, lines):
    path = inputs.model(size, tokenizer)
    return Case(partial(relang.load(path).sample, lines), f"sample {{}} -n {lines}", (path,))


@job("export, lexicon", MODEL, name="lexicon")
@job("export, aosp", MODEL, name="aosp")
@job("export, keyman", MODEL, name="keyman")
def export(inputs, size, name):
    path = inputs.model(size)
    locale = "pt" if name == "aosp" else None
    output = "out.tsv" if name == "keyman" else "out.txt"
    call = partial(relang.load(path).export, inputs.work / output, name, locale=locale)
    return Case(call, f"export {{}} --format {name} -o {output}" + (" --locale pt" if locale else ""), (path,))


@job("restore, both units", (20, 500), tokenizer="both")
@job("restore", (20, 500), tokenizer="words")
def restore(inputs, size, tokenizer):
    path = inputs.model(10_000, tokenizer)
    text = inputs.typed(size, without_marks)
    return Case(each(relang.load(path).restore, relang.read(text)), "restore {} {}", (path, text))


@job("CtcDecoder.decode", (10, 100), "recordings")
def decode(inputs, size):
    model = relang.load(inputs.speech_model())
    recordings = inputs.recordings(size)
    peer = pyctcdecode_of(model.word_model, recordings.labels, inputs.work)
    return Case(
        partial(relang.CtcDecoder(model, recordings.labels).decode_batch, recordings.logits),
        "decode {} {} --labels {}",
        (inputs.speech_model(), inputs.logits(size), inputs.data / "speech" / "labels.txt"),
        ("pyctcdecode", each(peer.decode, recordings.logits)),
    )


@job("CtcDecoder.word_timings", (5, 50), "recordings", method="word_timings")
@job("CtcDecoder.n_best", (5, 50), "recordings", method="n_best")
@job("CtcDecoder.tune", (3, 15), "recordings", method="tune")
def decoder_method(inputs, size, method):
    recordings = inputs.recordings(size)
    decoder = relang.CtcDecoder(relang.load(inputs.speech_model()), recordings.labels)
    if method == "tune":
        return Case(partial(decoder.tune, recordings.logits, recordings.texts, **NO_BAR))
    return Case(each(getattr(decoder, method), recordings.logits))


# Borrowing


@job("select, cynical", (2000, 20_000), method="cynical")
@job("select", (2000, 50_000), method="moore-lewis")
def select(inputs, size, method):
    target = inputs.text(1000, "es")
    pool = inputs.pool(size)
    call = partial(relang.select, target, pool=pool, fraction=0.05, method=method, **QUIET)
    return Case(call, f"select {{}} --target {{}} --fraction 0.05 --method {method} --backend builtin", (pool, target))


@job("mine", (2000, 50_000))
def mine(inputs, size):
    target = inputs.text(300, "es")
    pool = inputs.pool(size)
    return Case(partial(relang.mine, target, pool=pool, **NO_BAR), "mine {} --target {}", (pool, target))


@job("transliterate", (2000, 50_000))
def transliterate(inputs, size):
    text = inputs.text(size)
    rules = relang.Transliterator.builtin("pt", "es")
    call = partial(relang.transliterate, text, rules, **NO_BAR)
    return Case(call, "transliterate {} --builtin pt es", (text,))


@job("Transliterator.ablation", (200, 2000))
def ablation(inputs, size):
    rules = relang.Transliterator.builtin("pt", "es")
    return Case(partial(rules.ablation, inputs.text(size), dev=inputs.text(200, "es"), **QUIET))


@job("Transliterator.save, load", (1000, 50_000), "words")
def rule_file(inputs, size):
    words = map("".join, islice(product(ascii_lowercase, repeat=4), size))
    rules = relang.Transliterator({word: word[::-1] for word in words})

    def call():
        rules.save(inputs.work / "out.txt")
        return relang.Transliterator.load(inputs.work / "out.txt")

    return Case(call)


@job("learn_transliterator", (500, 5000))
def learn_transliterator(inputs, size):
    target = inputs.text(size // 5, "es")
    related = inputs.text(size)
    call = partial(relang.learn_transliterator, target, related=related, **NO_BAR)
    return Case(call, "transliterate {} --learn {}", (related, target))


@job("borrow", (500, 3000))
def borrow(inputs, size):
    target = inputs.text(size // 5, "es")
    related = inputs.text(size)
    call = partial(relang.borrow, target, related={"pt": related}, **QUIET)
    return Case(call, "borrow {} --related {} --backend builtin -o out.relang", (target, related))


@job("Borrowing.plot", (500, 500), of="borrowing")
@job("Selection.plot", (500, 5000), of="selection")
def result_plot(inputs, size, of):
    return Case(partial(saved_plot, getattr(inputs, of)(size).plot, inputs.work))


# Relatives


@job("nearest, per line", (5, 500), per_line=True)
@job("nearest", (5, 2000), per_line=False)
def nearest(inputs, size, per_line):
    text = inputs.text(size)
    call = partial(relang.nearest, text, per_line=per_line, **NO_BAR)
    return Case(call, "nearest {}" + (" --per-line" if per_line else ""), (text,))


@job("cluster, paper", (10, 50), "texts", preset="paper")
@job("cluster, bootstrap", (10, 50), "texts", bootstrap=100)
@job("cluster, letters", (10, 100), "texts")
def cluster(inputs, size, **options):
    folder = inputs.languages(size)
    flags = "".join(f" --{name} {value}" for name, value in options.items())
    return Case(partial(relang.cluster, folder, **options, **QUIET), "cluster {}" + flags, (folder,))


@job("cluster, parallel", (10, 50), "texts")
def cluster_parallel(inputs, size):
    folder = inputs.translations(size)
    return Case(partial(relang.cluster, folder, parallel=True, **QUIET), "cluster {} --parallel yes", (folder,))


@job("Wordlist, save as NEXUS", (10, 50), "languages")
def read_word_list(inputs, size):
    path = inputs.word_list(size)
    return Case(lambda: relang.Wordlist(path).save(inputs.work / "out.nex"))


@job("cluster, word forms", (10, 50), "languages", cognates=False)
@job("cluster, cognates", (10, 50), "languages", cognates=True)
def cluster_words(inputs, size, cognates):
    path = inputs.word_list(size)
    call = partial(relang.cluster, relang.Wordlist(path), cognates=cognates, bootstrap=100, **NO_BAR)
    return Case(call, "cluster --wordlist {} --bootstrap 100" + ("" if cognates else " --no-cognates"), (path,))


@job("Clustering's methods", (10, 100), "texts")
def tree_methods(inputs, size):
    tree = inputs.tree(size)

    def call():
        tree.compare(tree.rooted(midpoint=True).newick())
        return tree.nexus(), tree.text(), tree.explain(*tree.names[:2]), tree._repr_html_()

    return Case(call)


@job("Clustering.plot_distances", (10, 100), "texts", method="plot_distances")
@job("Clustering.plot", (10, 100), "texts", method="plot")
def plot(inputs, size, method):
    draw = getattr(inputs.tree(size), method)
    command = "cluster {} --plot out.png" if method == "plot" else ""
    return Case(partial(saved_plot, draw, inputs.work), command, (inputs.languages(size),))


# Translation and factored models


@job("smt.train", (500, 5000), "pairs")
def smt_train(inputs, size):
    pairs = inputs.pairs(size)
    command = "translate --train {} {} --backend builtin --save out.zip"
    return Case(partial(relang.smt.train, pairs, **QUIET), command, (pairs.source, pairs.target))


@job("smt.load", (500, 3000), "pairs")
def smt_load(inputs, size):
    return Case(partial(relang.smt.load, inputs.system(size)))


@job("System.save", (500, 3000), "pairs")
def smt_save(inputs, size):
    return Case(partial(relang.smt.load(inputs.system(size)).save, inputs.work / "out.zip"))


@job("System.nbest", (10, 50), method="nbest")
@job("System.translate", (10, 200), method="translate")
def translate(inputs, size, method):
    text = inputs.text(size, "test en")
    call = partial(getattr(relang.smt.load(inputs.system()), method), text, **NO_BAR)
    return Case(call, "translate {} --system {}" if method == "translate" else "", (text, inputs.system()))


@job("System.tune", (10, 50), "pairs")
def smt_tune(inputs, size):
    return Case(partial(relang.smt.load(inputs.system()).tune, inputs.pairs(size, "test"), rounds=2, **NO_BAR))


@job("smt.compare", (100, 1000))
def smt_compare(inputs, size):
    references = inputs.lines(size, "test es")
    systems = {"copy": inputs.lines(size, "test en"), "cut": [line[:-10] for line in references]}

    def paired_test():
        return PairedTest(list(systems.items()), {"bleu": BLEU(), "chrf": CHRF()}, [references], "bs")()

    call = partial(relang.smt.compare, systems, inputs.pairs(size, "test"), **NO_BAR)
    return Case(call, peer=("sacrebleu", paired_test))


@job("factored.train, perplexity", (200, 5000))
def factored_train(inputs, size):
    text = inputs.text(size)
    return Case(lambda: relang.factored.train(text, SPEC, **NO_BAR).perplexity(text, **NO_BAR))


@job("factored.cross_entropies", (5, 50), "texts")
def cross_entropies(inputs, size):
    counts = [word_counts(path.read_text("utf-8")) for path in sorted(inputs.languages(size).iterdir())]
    return Case(partial(relang.factored.cross_entropies, SPEC, counts, **NO_BAR))


@job("factored.evaluate", (5, 50), "texts")
def factored_evaluate(inputs, size):
    return Case(partial(relang.factored.evaluate, SPEC, inputs.languages(size), **NO_BAR))


@job("factored.search", (2, 8), "texts")
def factored_search(inputs, size):
    return Case(partial(relang.factored.search, inputs.languages(size), population=6, generations=2, **NO_BAR))


def seconds(call: Callable[[], object]) -> float:
    gc.collect()
    gc.freeze()  # So that no job pays for searching what earlier ones left.
    start = cpu_seconds()
    call()
    elapsed = cpu_seconds() - start
    plt.close("all")
    gc.unfreeze()
    return elapsed


def run(command: list, work: Path) -> tuple[float, str]:
    """The CPU time of a command, and its standard error."""
    start = cpu_seconds()
    done = subprocess.run(command, cwd=work, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    if done.returncode:
        raise RuntimeError(f"{command} failed: {done.stderr[-500:]}")
    return cpu_seconds() - start, done.stderr


def run_relang(case: Case, work: Path) -> tuple[float, list[str]]:
    """The CPU time of a case's command, and the heavy libraries that it imports."""
    files = iter(case.files)
    arguments = [next(files) if word == "{}" else word for word in case.command.split()]
    elapsed, log = run([sys.executable, "-X", "importtime", "-m", "relang", *arguments, "-q"], work)
    return elapsed, [name for name in HEAVY_IMPORTS if re.search(rf"\| +{name}\b", log)]


def row(name: str, inputs: Inputs) -> str:
    unit, (few, many), make = JOBS[name]
    make(inputs, few).call()  # Imports, and loads or compiles the kernels.
    small_case = make(inputs, few)
    large_case = make(inputs, many)
    small = seconds(small_case.call)
    large = seconds(large_case.call)
    commands = ["", "", "", ""]
    if large_case.command:
        small_command, imports = run_relang(small_case, inputs.work)
        large_command, _ = run_relang(large_case, inputs.work)
        commands = [f"{time:.2f}" for time in (small_command, large_command, large_command - large)]
        commands.append(" ".join(imports))
    peer = ""
    if large_case.peer:
        tool, theirs = large_case.peer
        if callable(theirs):
            peer = f"{large / seconds(theirs):.2f} of {tool}"
        else:
            peer = f"{large_command / run(theirs, inputs.work)[0]:.2f} of {tool} (c)"
    sizes = f"{few:,} / {many:,} {unit}"
    rates = f"{1e6 * large / many:,.1f}", f"{large / small * few / many:.2f}"
    return ROW.format(name, sizes, f"{small:.3f}", f"{large:.2f}", *rates, peer, *commands).rstrip()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder with europarl/, flores/, speech/ and wordlists/")
    parser.add_argument("rows", nargs="*", metavar="ROW", help="names of rows, or patterns such as 'train*'")
    parser.add_argument("--work", type=Path, help="a folder in which to keep the inputs between runs")
    arguments = parser.parse_args()
    names = [name for name in JOBS if any(fnmatch(name, pattern) for pattern in arguments.rows or ["*"])]
    if not names:
        parser.error(f"no such row. The rows are: {'; '.join(JOBS)}")
    compileall.compile_dir(Path(relang.__file__).parent, quiet=1)  # As an installer does.
    plt.switch_backend("Agg")
    with tempfile.TemporaryDirectory() as folder:
        inputs = Inputs(arguments.data.resolve(), (arguments.work or Path(folder)).resolve())
        inputs.work.mkdir(parents=True, exist_ok=True)
        headings = "job", "sizes", "small", "large", "µs each", "growth", "peer", "cmd", "cmd large", "extra", "imports"
        print(ROW.format(*headings))
        for name in names:
            print(row(name, inputs), flush=True)
    print(f"{cpu_seconds():.0f} s of CPU in all")


if __name__ == "__main__":
    main()
