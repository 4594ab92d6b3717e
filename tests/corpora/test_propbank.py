import json

import pytest

from explicans.corpora.propbank import read_propbank
from explicans.text.errors import InputError
from explicans.text.records import Span

VERB = {"predicate": 2, "tags": ["B-ARG0", "I-ARG0", "B-V", "B-ARG1-DSP"], "roleset": "say.01"}
NOUN = {"predicate": 1, "tags": ["O", "B-V", "O", "O"], "roleset": "report.01"}
RECORD = {"tokens": ["The", "report", "says", "no"], "pos": ["DT", "NN", "VBZ", "UH"], "frames": [NOUN, VERB]}


def test_only_verbal_frames_are_kept_and_direct_speech_is_arg1(tmp_path):
    path = tmp_path / "train.jsonl"
    path.write_text(json.dumps(RECORD) + "\n\n")
    (sentence,) = read_propbank(path)
    assert (sentence.words, sentence.pos) == (RECORD["tokens"], RECORD["pos"])
    assert sentence.rolesets == ["say.01"]
    assert sentence.frames[0].spans == [Span("ARG0", 0, 2), Span("V", 2, 3), Span("ARG1", 3, 4)]


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ("{", "is not valid JSON"),
        ([], "is not an object"),
        ({"tokens": ["a"]}, "has no pos column"),
        (RECORD | {"frames": [{}]}, "each frame must have a predicate"),
        (RECORD | {"tokens": "word"}, "tokens must be a list"),
        (RECORD | {"pos": ["DT"]}, "4 tokens but 1 pos"),
        (RECORD | {"frames": [VERB | {"predicate": -1}]}, "frame 1 has predicate -1"),
        (RECORD | {"frames": [NOUN, VERB | {"tags": ["O"]}]}, "frame 2 has 1 tags for 4"),
        (RECORD | {"frames": [VERB | {"tags": ["O", "O", "V", "O"]}]}, "the tag 'V'"),
    ],
)
def test_a_malformed_line_is_named(tmp_path, record, message):
    path = tmp_path / "train.jsonl"
    path.write_text(json.dumps(RECORD) + "\n" + (record if isinstance(record, str) else json.dumps(record)))
    with pytest.raises(InputError, match=f"train.jsonl, line 2.*{message}"):
        read_propbank(path)


def test_published_counts(data):
    splits = [read_propbank(data / "propbank-ewt" / f"{name}.jsonl") for name in ("train", "dev", "test")]
    assert [len(split) for split in splits] == [12_542, 1_974, 2_062]
    assert sum(len(sentence.frames) for sentence in splits[0]) == 31_177
