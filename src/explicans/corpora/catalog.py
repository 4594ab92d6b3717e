"""The corpora that go by a name, and where each is on this machine."""

import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from explicans.corpora.claims import read_claims
from explicans.corpora.downloads import Remote, cache_folder, download
from explicans.corpora.entailmentbank import SENTENCE_FILE, read_trees
from explicans.corpora.propbank import read_propbank
from explicans.corpora.propbank_ewt import join_archives
from explicans.corpora.ragtruth import convert_ragtruth
from explicans.corpora.wice import convert_wice
from explicans.text.errors import InputError, quoted

_CHECKED = ".checked"  # written last, so that a fetch that stopped half way is never taken for a corpus


@dataclass(frozen=True)
class Corpus:
    """`finish` runs after the downloads, to write the derived files and check what has no checksum."""

    name: str
    holds: str
    credit: str
    licence: str
    remotes: tuple[Remote, ...] = ()
    needed: tuple[str, ...] = ()  # the files that make it ready; by default, every download
    finish: Callable[[Path], None] | None = None
    built_in: Path | None = None
    notice: str = ""

    @property
    def path(self) -> Path:
        return self.built_in or cache_folder() / self.name

    @property
    def ready(self) -> bool:
        names = (_CHECKED, *(self.needed or (remote.name for remote in self.remotes)))
        return bool(self.built_in) or all((self.path / name).exists() for name in names)

    def fetch(self) -> Path:
        """Download what is missing or damaged and check everything, with progress on standard error."""
        print(f"{self.name}: {self.credit}. Licence: {self.licence}. {self.notice}".strip(), file=sys.stderr)
        if self.built_in:
            return self.built_in
        folder = self.path
        try:
            folder.mkdir(parents=True, exist_ok=True)
            (folder / _CHECKED).unlink(missing_ok=True)
            for number, remote in enumerate(self.remotes, 1):
                print(f"[{number}/{len(self.remotes)}] {remote.name}", file=sys.stderr)
                download(remote, folder)
            if self.finish:
                self.finish(folder)
            (folder / _CHECKED).touch()
        except OSError as error:
            cause = error.strerror or error
            raise InputError(f"cannot write to {folder}: {cause}; EXPLICANS_CACHE moves the cache") from None
        return folder


def _check_count(path: Path, what: str, found: int, expected: int, remedy: str = "it") -> None:
    if found != expected:
        raise InputError(f"{path} holds {found:,} {what}, not {expected:,}; delete {remedy} and try again")


def _check_trees(folder: Path) -> None:
    for name, (count, steps) in {"train.jsonl": _TREES["train"], **_TASK_2}.items():
        path = folder / name
        try:
            trees = read_trees(path)
        except InputError as error:
            raise InputError(f"{error}; delete {path} and try again") from None
        _check_count(path, "trees", len(trees), count)
        _check_count(path, "steps", sum(len(tree.proof) for tree in trees), steps)


def _join_ewt(folder: Path) -> None:
    join_archives(folder / _SPANS.name, folder / _WORDS.name, folder)
    for split, expected in {"train": 12_542, "dev": 1_974, "test": 2_062}.items():
        path = folder / f"{split}.jsonl"
        _check_count(path, "sentences", len(read_propbank(path)), expected, "the two archives beside it")


def _convert_wice(folder: Path) -> None:
    for split, expected in {"dev": 349, "test": 358}.items():
        path = folder / f"wice_{split}.jsonl"
        convert_wice(folder / f"{split}.upstream", path)
        _check_count(path, "claims", len(read_claims([path])), expected, f"{split}.upstream beside it")


def _convert_ragtruth(folder: Path) -> None:
    convert_ragtruth(folder / "response.upstream", folder / "source_info.upstream", folder)
    path = folder / "ragtruth_test.jsonl"
    _check_count(path, "answers", len(read_claims([path])), 2_700, "the two downloads beside it")


_RAW = "https://raw.githubusercontent.com"
_ESNLI = f"{_RAW}/OanaMariaCamburu/e-SNLI/7b585a3f077fdea899780eb0473940522ae44a2e/dataset"
_ESNLI_FILES = {
    "esnli_train_1.csv": "7311c7bc16ad9f6a9adcd116a62ef991e1803dc0d71e253ce66b975c2aba8ee5",
    "esnli_train_2.csv": "c8827fa2ba1ef5891f077d6fafbfc2fdb6cab1271968b74257e08d3b2b3cbacc",
    "esnli_dev.csv": "d7a656d196eea18fd827d6f5486b00f5d4cf469dbf13a252cc211495a186bcb4",
    "esnli_test.csv": "9269aa8075dbfed0fa8a5012eb2ac9c18a92be139671f05df897f69092592927",
}
_BANK_COMMIT = f"{_RAW}/allenai/entailment_bank/daac2fdb7ab52ec3ef8f2953f59288c1edd7c2f0"
_BANK = f"{_BANK_COMMIT}/data/public_dataset/entailment_trees_emnlp2021_data_v2"
_BANK_FILES = {
    "dataset/task_1/train.jsonl": None,
    "dataset/task_1/dev.jsonl": "a9779787851fcdf2cdd5841520deda73474ebc4915e562225744807b5d8d1f5d",
    "dataset/task_1/test.jsonl": "ae02515bf620f2cc865a4c6ed60adba595aba575e3ab471ecd27d65e6ff9c52f",
    f"supporting_data/{SENTENCE_FILE}": "7afb6b0464e02b83a29615b06cb8a28002625dbbf707f6c0a86bfd450f5aefcb",
}
_TREES = {"train": (1_313, 4_175), "dev": (187, 597), "test": (340, 1_109)}  # and their steps
_TASK_2 = {f"task2_{split}.jsonl": counts for split, counts in _TREES.items()}
_PROPBANK = "https://github.com/propbank/propbank-release/archive"
_TREEBANK = "https://github.com/UniversalDependencies/UD_English-EWT/archive"
_SPANS = Remote("propbank-release.zip", f"{_PROPBANK}/4abade0b53ce4a181e1d98b3518101c1a44d395a.zip")
_WORDS = Remote("UD_English-EWT.zip", f"{_TREEBANK}/6e064999a75b9c941c515ce1be98352e6f9831e0.zip")
_WICE = f"{_RAW}/ryokamoi/wice/ddeb6c183665e2a20c5f03c5aa07f03888b9870f/data/entailment_retrieval/claim"
_WICE_FILES = {
    "dev": "67531ca79bde4c81d3752fb69d9cb0d3d6763de5c3028f548b83ef053a6f8042",
    "test": "4c91b9e9590cfcd8f8a0f7288b5ff315af8ade946d7bf26f50fbd671bb86dbe8",
}
_RAGTRUTH = f"{_RAW}/ParticleMedia/RAGTruth/c103204b9ce28d6bbad859304bf30de72b8ed8fe/dataset"

CORPORA = (
    Corpus(
        "esnli",
        "premise and hypothesis pairs with labels and explanations",
        "e-SNLI (Camburu et al., 2018), written by crowd workers over SNLI (Bowman et al., 2015)",
        "MIT (e-SNLI), CC BY-SA 4.0 (SNLI)",
        tuple(Remote(name, f"{_ESNLI}/{name}", sha256) for name, sha256 in _ESNLI_FILES.items()),
    ),
    Corpus(
        "entailmentbank",
        "science sentences, and 1,840 trees of inference steps, with and without distractors",
        "EntailmentBank v2 (Dalvi et al., 2021), written by experts",
        "Apache-2.0 (its repository)",
        (
            *(Remote(Path(file).name, f"{_BANK}/{file}", sha256) for file, sha256 in _BANK_FILES.items()),
            *(Remote(name, f"{_BANK}/dataset/task_2/{name.removeprefix('task2_')}") for name in _TASK_2),
        ),
        needed=tuple(Path(file).name for file in _BANK_FILES),  # a copy from an earlier release lacks task 2
        finish=_check_trees,
    ),
    Corpus(
        "propbank-ewt",
        "16,578 web sentences with gold semantic roles, and their dependency trees",
        "PropBank's spans over the English Web Treebank (Universal Dependencies), labelled by people",
        "CC BY-SA 4.0",
        (_SPANS, _WORDS),
        needed=("train.jsonl", "dev.jsonl", "test.jsonl"),
        finish=_join_ewt,
        notice="Its two archives are large: they unpack to over 649 MB.",
    ),
    Corpus(
        "wice",
        "707 Wikipedia sentences, each with the web page that it cites, a label and the evidence",
        "WiCE (Kamoi et al., 2023), labelled by people",
        "ODC-By, text CC BY-SA",
        # The downloads have no table's ending, or they would be taken for the folder's splits.
        tuple(Remote(f"{name}.upstream", f"{_WICE}/{name}.jsonl", sha) for name, sha in _WICE_FILES.items()),
        needed=("wice_dev.jsonl", "wice_test.jsonl"),
        finish=_convert_wice,
    ),
    Corpus(
        "ragtruth",
        "language models' answers and summaries, with their sources and every unsupported span",
        "RAGTruth (Niu et al., 2024), labelled by people",
        "MIT",
        tuple(
            Remote(f"{name}.upstream", f"{_RAGTRUTH}/{name}.jsonl") for name in ("response", "source_info")
        ),
        needed=("ragtruth_train.jsonl", "ragtruth_test.jsonl"),
        finish=_convert_ragtruth,
        notice="The bundled checker was trained and fitted on part of its test set.",
    ),
    Corpus(
        "science-facts",
        "school science facts for demos and tests, model-written",
        "model-written for Explicans, and not checked by a person",
        "MIT",
        built_in=Path(__file__).with_name("science_facts.txt"),
    ),
    Corpus(
        "everyday",
        "everyday sentences of home, work, travel and family, model-written",
        "model-written for Explicans, and not checked by a person",
        "MIT",
        built_in=Path(__file__).with_name("everyday.txt"),
    ),
)


def corpus_named(name: str, fault: str = "is not a corpus") -> Corpus:
    for corpus in CORPORA:
        if corpus.name == name.lower():
            return corpus
    names = ", ".join(corpus.name for corpus in CORPORA)
    raise InputError(f"{quoted(name, 200)} {fault}; the corpora are {names}")


def locate(name_or_path: str | Path) -> Path:
    """An existing path as it is, or else the corpus of that name, fetched if need be."""
    if os.path.exists(name_or_path):  # noqa: PTH110 - Path.exists raises on a name that is too long
        return Path(name_or_path)
    corpus = corpus_named(str(name_or_path), "is not a file, a folder or a corpus")
    return corpus.path if corpus.ready else corpus.fetch()
