"""Every bulk job beside its peers on this machine's CPU, as Markdown. `make bench` builds the peers first.

    python benchmarks/bench.py [PART ...] [--data FOLDER] [--scale 1] [--peers-tenfold]

docs/performance.md says what is measured.
"""

import argparse
import compileall
import json
import os
import platform
import subprocess
import sys
import time
import warnings
from collections import defaultdict
from functools import cached_property
from pathlib import Path
from random import Random
from statistics import median

import explicans
from explicans import ExplicansWarning
from explicans.corpora.catalog import locate
from explicans.corpora.claims import read_claims
from explicans.corpora.entailmentbank import read_trees, task_file
from explicans.corpora.pairs import pair_files, read_labelled
from explicans.corpora.splits import split_corpus

JOBS, BUILD = Path(__file__).parent / "jobs", Path(__file__).parents[1] / "build"
PARTS = ("start", "classifier", "explain", "checked", "check", "prove", "tag", "vae")
PAIRS, SENTENCES, TRAINED, LANGVAE_ROWS = 256, 512, 192, 50  # the usual sizes
CHECKED, ANSWERS, PROOFS, CLASSIFIED_TOKENS = 64, 36, 16, 6_000
GENERAL, DETECTOR = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli", "answerdotai/ModernBERT-base"
AVX2 = {"ATEN_CPU_CAPABILITY": "avx2", "ONEDNN_MAX_CPU_ISA": "AVX2", "MKL_ENABLE_INSTRUCTIONS": "AVX2"}


def shuffled(rows: list) -> list:
    return Random(0).sample(rows, len(rows))


def rate(figures: list[dict]) -> float:
    return figures[0]["rows"] / figures[0]["seconds"]


def table(*rows: list) -> None:
    for row in (rows[0], ["---"] * len(rows[0]), *rows[1:]):
        print("| " + " | ".join(row) + " |")
    print()


def job_table(*lines: tuple[str, list[dict], str]) -> None:
    """Each line is a name, its figures at the usual size and perhaps at ten times it, and a ratio."""

    def cells(name: str, figures: list[dict], ratio: str) -> list[str]:
        usual, tenfold = figures[0], ""
        for large in figures[1:]:
            longer = 10 * rate([usual]) / rate([large])
            larger = large["peak_mb"] / usual["peak_mb"]
            tenfold = f"{rate([large]):,.1f} a second; {longer:.1f} x the time, {larger:.2f} x the memory"
        return [
            name,
            f"{usual['rows']:,}",
            f"{rate(figures):,.2f}",
            ratio,
            f"{usual['peak_mb']:,.0f}",
            tenfold,
        ]

    header = ["job", "rows", "rows a second", "ours / peer", "peak MB", "ten times the rows"]
    table(header, *(cells(*line) for line in lines))


def beside(ours: list[dict], peer: list[dict]) -> str:
    return f"{rate(ours) / rate(peer):.2f}"


class Setup:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.environment = os.environ | {"OMP_NUM_THREADS": str(options.threads)}

    def start(self) -> None:
        command, pair = ["-m", "explicans"], ["A girl is swimming in a lake.", "A child is in the water."]
        model = ["--model", self.options.explainer, "--device", "cpu"]
        compileall.compile_dir(Path(explicans.__file__).parent, quiet=1)  # as pip does when it installs
        torch, *others = self._seconds(
            ["-c", "import torch"],
            [*command, "--help"],
            [*command, "explain", *pair, "--fast", *model],
            [*command, "explain", *pair, *model],
        )
        names = ["`--help`", "one `explain --fast`", "one checked `explain`"]
        table(
            ["command", "seconds", f"beside `import torch`, {torch:.2f} s"],
            *([name, f"{own:.2f}", f"{own / torch:.2f} x"] for name, own in zip(names, others, strict=True)),
        )

    def classifier(self) -> None:
        texts = [premise for premise, _ in self._pairs[:3_000]]
        for tokens in (40, 300):
            ours = self._ours("classify", GENERAL, CLASSIFIED_TOKENS // tokens, texts=texts, tokens=tokens)
            self._beside_stock(f"the general classifier, {tokens} tokens", ours)

    def checked(self) -> None:
        ours = self._ours("checked", self.options.explainer, CHECKED, pairs=self._pairs)
        self._beside_stock("checked explain", ours)

    def check(self) -> None:
        """RAGTruth has about six answers to a source, and the first line keeps them together, as it does."""
        own, answers = self.options.data, defaultdict(list)
        file = Path(own, "claims") if own else locate("ragtruth")
        for one in read_claims([file / "ragtruth_test.jsonl"]):
            answers[one.passages].append((one.passages, one.text, one.question))
        sources, (size, _) = shuffled(list(answers.values())), self._sizes(ANSWERS)
        together, apart = [one for own in sources for one in own], [shuffled(own)[-1] for own in sources]

        def ours(cases: list, **variables: str) -> list[dict]:
            return self._run("ours", "check", variables=variables, cases=cases, size=size)["check"]

        lines = []
        for name, cases in (("check", together), ("check, one answer to a source", apart)):
            found = ours(cases)
            peer = self._run("stock", "detect", model=DETECTOR, cases=cases, size=size)["detect"]
            lines += [(name, found, beside(found, peer)), ("peer: ModernBERT-base", peer, "")]
        held, exact = (ours(together, **AVX2, EXPLICANS_FLOAT32=own) for own in "01")
        job_table(*lines, ("check, held to AVX2", held, beside(held, exact)), ("peer: in float32", exact, ""))

    def prove(self) -> None:
        trees = read_trees(task_file(self._corpus("entailmentbank"), 2, "dev"))
        problems = [(tree.hypothesis, list(tree.leaves.values())) for tree in trees]
        self._beside_stock("prove", self._ours("prove", "prover", PROOFS, problems=shuffled(problems)))

    def explain(self) -> None:
        pairs = self._pairs
        ours = self._ours("explain", self.options.explainer, PAIRS, pairs=pairs)
        task = {"lengths": ours["lengths"], "sizes": self._sizes(PAIRS, self.options.peers_tenfold)}
        backbones = {name: ours[name] for name in ("classifier", "writer")}
        stock = self._run("stock", "explain", pairs=pairs, **backbones, **task)["explain"]
        folder, path = BUILD / "int8" / Path(ours["writer"]).name, {"PYTHONPATH": str(BUILD / "ctranslate2")}
        if not (folder / "config.json").exists():
            self._run("ctranslate", "convert", variables=path, writer=ours["writer"], folder=str(folder))
        task |= {"folder": str(folder), "pieces": ours["pieces"], "threads": self.options.threads}
        int8 = self._run("ctranslate", "generate", variables=path, **task)["generate"]
        peak = {"peak_mb": ours["whole"][0]["peak_mb"]}  # these two ran after the tenfold job
        once, generation = ([ours[name][0] | peak] for name in ("once", "generation"))
        job_table(
            ("explain, writing refused drafts again", ours["whole"], beside(ours["whole"], stock)),
            ("explain, one draft a pair", once, beside(once, stock)),
            ("peer: stock transformers", stock, ""),
            ("generation stage", generation, beside(generation, int8)),
            ("peer: CTranslate2 int8", int8, ""),
        )
        tokens = sum(ours["lengths"]) / len(ours["lengths"])
        print(f"An explanation has {tokens:.1f} tokens.\n")

    def tag(self) -> None:
        ours = self._ours("tag", self.options.tagger, SENTENCES, sentences=self._sentences["test"])
        job_table(("tag", ours["tag"], ""))

    def vae(self) -> None:
        held_out, seen = self._sentences["test"], self._sentences["train"][: self._sizes(2 * SENTENCES)[0]]
        ours = {
            name: self._ours(name, self.options.vae, SENTENCES, sentences=held_out)
            for name in ("encode", "decode")
        }
        ours["train"] = self._ours("train", self.options.tagger, TRAINED, sentences=seen)
        peer = self._run(
            "lang_vae",
            "vae",
            python=str(BUILD / "langvae" / "bin" / "python"),
            variables={"TORCHDYNAMO_DISABLE": "1"},  # compiling its loss would be timed as training
            sentences=held_out,
            sizes=self._sizes(LANGVAE_ROWS, self.options.peers_tenfold),
        )
        lines = []
        for name, figures in ours.items():
            # No ratio: LangVAE is some 24 times the size.
            lines += [(name, figures[name], ""), (f"peer: LangVAE, {name}", peer[name], "")]
        job_table(*lines)
        decoded, trained = ours["decode"], ours["train"]["train"][-1]
        table(
            ["model", "trained parameters", "frozen parameters", "reconstruction BLEU"],
            ["ours", *(f"{n / 1e6:.1f} M" for n in decoded["parameters"]), f"{decoded['bleu']:.1f}"],
            ["LangVAE", *(f"{n / 1e6:.1f} M" for n in peer["parameters"]), "not measured: it is untrained"],
        )
        print(
            f"Training takes {trained['rows'] / trained['cpu_seconds']:.0f} sentences a CPU-second, and "
            f"{trained['peak_mb']:,.0f} MB at its peak. One vector alone is decoded in "
            f"{1 / rate([decoded['single']]):.3f} s.\n"
        )

    def _beside_stock(self, name: str, ours: dict) -> None:
        stock, figures = self._run("stock", "replay", **ours["passes"])["replay"], ours["figures"]
        job_table((name, figures, beside(figures, stock)), ("peer: stock transformers", stock, ""))

    @cached_property
    def _pairs(self) -> list[tuple[str, str]]:
        found = read_labelled(pair_files(self._corpus("esnli"), "dev")).pairs
        return shuffled([(pair.premise, pair.hypothesis) for pair in found])

    @cached_property
    def _sentences(self) -> dict[str, list[str]]:
        # WorldTree cannot be fetched by name.
        names = ["entailmentbank", "worldtree"] if self.options.data else ["entailmentbank"]
        splits = split_corpus(list(map(self._corpus, names)))
        return {name: [one.text for one in shuffled(own)] for name, own in splits.items()}

    def _corpus(self, name: str) -> Path:
        return locate(Path(self.options.data, name) if self.options.data else name)

    def _sizes(self, usual: int, tenfold: bool = True) -> list[int]:
        size = max(round(usual * self.options.scale), 2)
        return [size, 10 * size] if tenfold else [size]

    def _ours(self, job: str, model: str, usual: int, **rows: object) -> dict:
        return self._run("ours", job, model=model, sizes=self._sizes(usual), **rows)

    def _run(
        self,
        script: str,
        job: str,
        python: str = sys.executable,
        variables: dict | None = None,
        **task: object,
    ) -> dict:
        print(f"running {script} {job}", file=sys.stderr)
        words = [python, str(JOBS / f"{script}.py"), job]
        return json.loads(self._output(words, variables or {}, json.dumps(task)))

    def _seconds(self, *commands: list[str]) -> list[float]:
        """Each one's median of five runs, taken in turn."""
        times: list[list[float]] = [[] for _ in commands]
        for words, own in 5 * list(zip(commands, times, strict=True)):
            began = time.perf_counter()
            self._output([sys.executable, *words], {})
            own.append(time.perf_counter() - began)
        return list(map(median, times))

    def _output(self, words: list[str], variables: dict, given: str = "") -> str:
        done = subprocess.run(
            words, input=given, env=self.environment | variables, capture_output=True, text=True
        )
        if done.returncode:
            sys.exit(f"{' '.join(words)} failed:\n{done.stderr}")
        return done.stdout


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; by default, all")
    parser.add_argument("--data", help="a folder with esnli, claims, entailmentbank and worldtree in it")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies the usual sizes")
    parser.add_argument(
        "--peers-tenfold", action="store_true", help="run the peers on ten times the rows too"
    )
    for option, bundled in (("--explainer", "explainer"), ("--tagger", "tagger"), ("--vae", "slots")):
        parser.add_argument(option, default=bundled, help="a model's name or folder")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part {', '.join(unknown)}; choose from {', '.join(PARTS)}")
    warnings.simplefilter("ignore", ExplicansWarning)
    sys.stdout.reconfigure(line_buffering=True)
    print(
        f"{platform.system()} on {platform.machine()}, {options.threads} of {os.cpu_count()} CPU threads.\n"
    )
    setup = Setup(options)
    for part in options.parts or PARTS:
        print(f"### {part}\n")
        getattr(setup, part)()


if __name__ == "__main__":
    main()
