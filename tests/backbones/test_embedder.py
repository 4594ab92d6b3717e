"""sentence-transformers models."""

import json
import shutil

import numpy as np
import pytest
import torch
from transformers import AutoModel, AutoTokenizer

from explicans import InputError, ModelError
from explicans.studies.analysis.spaces import load_encoder

TEXTS = ["the dog runs because ice melts", "a cat"]


@pytest.fixture
def saved(tiny_bert, tmp_path):
    def folder(pooling, modules=("Transformer", "Pooling"), **files):
        shutil.copytree(tiny_bert, tmp_path, dirs_exist_ok=True)
        listed = [
            {
                "name": str(at),
                "type": f"sentence_transformers.models.{kind}",
                "path": f"{at}_{kind}" if at else "",
            }
            for at, kind in enumerate(modules)
        ]
        (tmp_path / "1_Pooling").mkdir()
        pooling = {"word_embedding_dimension": 32, **pooling}
        for name, content in {"modules": listed, "1_Pooling/config": pooling, **files}.items():
            (tmp_path / f"{name}.json").write_text(json.dumps(content))
        return tmp_path

    return folder


@pytest.fixture(scope="module")
def states(tiny_bert):
    """Each text alone, so with no padding."""
    model, tokenizer = AutoModel.from_pretrained(tiny_bert), AutoTokenizer.from_pretrained(tiny_bert)
    with torch.no_grad():
        return [model(**tokenizer(text, return_tensors="pt")).last_hidden_state[0].numpy() for text in TEXTS]


@pytest.mark.parametrize(
    ("pooling", "pool"),
    [
        ({"pooling_mode_mean_tokens": True, "pooling_mode_cls_token": False}, lambda s: s.mean(0)),
        ({"pooling_mode": ["lasttoken", "cls"]}, lambda s: np.r_[s[-1], s[0]]),
    ],
)
def test_pooling_is_the_models_own(saved, states, pooling, pool):
    assert load_encoder(saved(pooling), "cpu").encode(TEXTS) == pytest.approx(
        np.array([*map(pool, states)]), abs=1e-4
    )


def test_settings_that_are_cut_off_are_named(saved):
    folder = saved({})
    (folder / "1_Pooling/config.json").write_text('{"pooling')
    with pytest.raises(ModelError, match=r"1_Pooling/config.json in .* is cut off"):
        load_encoder(folder)


def test_a_sentence_that_the_model_would_cut_is_refused(saved):
    with pytest.raises(InputError, match="8 subword tokens; the limit is 6"):
        load_encoder(saved({}, sentence_bert_config={"max_seq_length": 6})).encode(TEXTS)


def test_minilm_gives_what_sentence_transformers_gives():
    """The figures are from sentence-transformers 6.3.0."""
    texts = ["Owls hunt mice at night.", "a heron is a kind of wading bird that lives near shallow water"]
    owls, heron = load_encoder("sentence-transformers/all-MiniLM-L6-v2", "cpu").encode(texts)
    assert owls[:3] == pytest.approx([0.071958, 0.023235, 0.043533], abs=1e-5)
    assert (owls @ owls, owls @ heron) == pytest.approx((1, 0.287788), abs=1e-5)
