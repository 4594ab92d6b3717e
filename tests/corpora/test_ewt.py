import json
from zipfile import ZipFile

import pytest

from explicans.corpora.propbank import read_propbank
from explicans.corpora.propbank_ewt import join_archives, join_document
from explicans.text.errors import InputError

SKELETON = """\
a.xml 0 0 [WORD] JJ  * -    -       (ARG1*
a.xml 0 1 [WORD] NN  * -    -       *)
a.xml 0 2 [WORD] MD  * -    -       (ARGM-MOD*)
a.xml 0 3 [WORD] RB  * -    -       *
a.xml 0 4 [WORD] VB  * melt melt.01 (V*)

a.xml 1 0 [WORD] UH  * -    -

"""
CONLLU = """\
# sent_id = a-0001
1\tCold\t_
2\tice\t_
3-4\tcannot\t_
3\tcan\t_
4\tnot\t_
4.1\tever\t_
5\tmelt\t_

# sent_id = a-0002
1\tOh\t_
2\tno\t_

"""


def test_words_meet_their_spans_and_a_sentence_of_another_length_is_left_out():
    (sentence,) = join_document(SKELETON, CONLLU)
    assert sentence == {
        "id": "a-0001",
        "tokens": ["Cold", "ice", "can", "not", "melt"],
        "pos": ["JJ", "NN", "MD", "RB", "VB"],
        "frames": [
            {"predicate": 4, "tags": ["B-ARG1", "I-ARG1", "B-ARGM-MOD", "O", "B-V"], "roleset": "melt.01"}
        ],
    }


def test_archives_are_joined_by_file_name_into_the_listed_splits(tmp_path):
    with ZipFile(tmp_path / "spans.zip", "w") as spans, ZipFile(tmp_path / "words.zip", "w") as words:
        for split, names in {"train": "abx", "dev": "c", "test": "xb"}.items():
            ending = ".xml.conllu" if split == "dev" else ".xml"  # as upstream
            listing = "".join(f"weblog/00/{name}{ending}\n" for name in names)
            spans.writestr(f"release-1/docs/evaluation/ewt.{split}.txt", listing)
        for name in "abc":
            spans.writestr(f"release-1/data/google/ewt/weblog/00/{name}.xml.gold_skel", SKELETON)
        for name in "abcx":
            text = CONLLU.replace("ice", name)
            words.writestr(f"ewt-1/not-to-release/sources/weblog/{name}.xml.conllu", text)
        words.writestr("ewt-1/en_ewt-ud-dev.conllu", CONLLU)
    join_archives(tmp_path / "spans.zip", tmp_path / "words.zip", tmp_path)
    assert (tmp_path / "dev.conllu").read_text() == CONLLU
    splits = [read_propbank(tmp_path / f"{name}.jsonl") for name in ("train", "dev", "test")]
    assert [[sentence.words[1] for sentence in split] for split in splits] == [["a", "b"], ["c"], ["b"]]


def test_a_damaged_or_wrong_archive_is_named(tmp_path):
    path = tmp_path / "spans.zip"
    path.write_text("<html>")
    with pytest.raises(InputError, match=r"spans\.zip is not a whole zip"):
        join_archives(path, path, tmp_path)
    ZipFile(path, "w").close()
    with pytest.raises(InputError, match=r"spans\.zip has no docs/evaluation/ewt\.train\.txt"):
        join_archives(path, path, tmp_path)


def test_upstream_documents_join_to_the_published_sentences(data):
    folder = data / "propbank-ewt"
    lines = [
        line for name in ("dev", "test") for line in (folder / f"{name}.jsonl").read_bytes().splitlines()
    ]
    published = {record["id"]: record for record in map(json.loads, lines)}
    joined = [
        sentence
        for path in folder.glob("raw-sample/*.conllu")
        for sentence in join_document(
            path.with_suffix(".gold_skel").read_text("utf-8"), path.read_text("utf-8")
        )
    ]
    assert len(joined) == 66
    assert joined == [published[sentence["id"]] for sentence in joined]
