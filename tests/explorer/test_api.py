import json
from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from itertools import product

import numpy as np
import pytest

from explicans import probes
from explicans.models import unwrap

PAIR = {"premise": "the dog  runs", "hypothesis": "the dog sleeps"}
SENTENCE, OTHER = "the dog runs outside", "a cat is a kind of animal"
PREMISES = ["a dog is a kind of animal", "an animal runs"]


def as_json(value):
    return json.loads(json.dumps(value, default=asdict))


@pytest.mark.parametrize(
    ("fields", "flags"),
    [
        ({}, []),
        ({"label": "Neutral", "highlights": True, "seed": 3}, ["--as=neutral", "--highlights", "--seed=3"]),
    ],
)
def test_explain_gives_the_commands_row(client, cli, folders, fields, flags):
    printed = cli("explain", *PAIR.values(), "--json", "--model", folders["explainer"], *flags)
    assert client.ask("/api/explain", **PAIR, **fields) == json.loads(printed.stdout)


def test_check_gives_the_commands_row(client, cli, folders):
    source, asked = (
        "The cat sings.\n\nThe  dog runs\noutside.",
        {"claim": "Outside", "question": "Where is it?"},
    )
    flags = [f"--{name}={value}" for name, value in asked.items()]
    printed = cli("check", "-", *flags, "--json", "--model", folders["checker"], stdin=source)
    answer = client.ask("/api/check", source=source, text=asked["claim"], question=asked["question"])
    assert {"source": source, **asked, **answer} == json.loads(printed.stdout)
    assert client.ask("/api/check", source=source, **asked) == answer
    assert answer["claims"][0]["evidence"]


def test_a_batch_gives_each_pairs_samples_in_order(client, python):
    pairs = [("the dog runs", "an animal runs"), ("the cat sings", "the cat is tired")]
    bodies = [dict(zip(PAIR, pair, strict=True)) for pair in pairs]
    rows = client.ask("/api/explain/batch", pairs=bodies, samples=2, seed=1)
    expected = python.explainer.sample(pairs, 2, seed=1)
    assert [row["explanation"] for row in rows] == [one.text for own in expected for one in own]
    assert [row["premise"] for row in rows] == ["the dog runs"] * 2 + ["the cat sings"] * 2


def test_the_vae_and_the_tagger_answer_as_in_python(client, python):
    vae, sentences = python.vae, [SENTENCE, OTHER]
    z = client.ask("/api/encode", sentences=sentences)
    np.testing.assert_array_equal(np.float32(z), vae.encode(sentences))
    assert client.ask("/api/decode", z=z) == vae.decode(z)
    assert client.ask("/api/sample", n=3, seed=2) == vae.sample(3, seed=2)
    assert client.ask("/api/tag", sentences=sentences) == as_json(vae.tagger.tag(sentences))
    edited = client.ask("/api/edit", sentence=OTHER, changes={"arg1": "a bird"})
    assert edited == {"sentence": OTHER, "text": vae.edit(OTHER, {"ARG1": "a bird"})}


def test_the_probes_answer_as_in_python(client, python):
    vae, corpus = python.vae, python.corpus

    def texts(points):
        return [point["text"] if isinstance(point, dict) else point.text for point in points]

    path = client.ask("/api/interpolate", start=SENTENCE, end=OTHER, points=3, route="straight")
    assert texts(path["points"]) == texts(
        probes.interpolate(vae, SENTENCE, OTHER, points=3, route="straight").points
    )
    (line,) = client.ask("/api/traverse", sentence=SENTENCE, dimensions=[5], points=3)
    (expected,) = probes.traverse(vae, corpus, SENTENCE, dimensions=[5], points=3)
    assert (line["name"], texts(line["points"])) == (expected.name, texts(expected.points))
    near = client.ask("/api/nearest", sentence=SENTENCE, count=3, block="V")
    assert near == as_json(probes.nearest(vae, corpus, SENTENCE, 3, block="V"))
    steered = client.ask("/api/steer", sentence=SENTENCE, source=["V", "run"], target=["V", "be"])
    (walked,) = probes.steer(vae, corpus, SENTENCE, ("V", "run"), ("V", "be"))
    assert (steered["text"], steered["kept"], steered["steps"]) == (
        walked.text,
        walked.kept,
        as_json(walked.steps),
    )


def test_conclude_answers_as_in_python_and_loads_no_model_twice(client, python):
    assert client.ask("/api/conclude", premises=PREMISES) == as_json(python.concluder.derive(PREMISES)[0])
    fixed = {"ARG0": "the cat"}
    found = client.ask("/api/conclude", premises=PREMISES, fixed=fixed)
    assert found == as_json(python.tracer.derive(PREMISES, fixed)[0])
    tracer = client.models.concluder("tracer")
    assert unwrap(tracer).method.vae is unwrap(client.models.vae_named("semantic"))


def test_prove_answers_with_a_row_and_refuses_no_facts(client):
    found = client.ask("/api/prove", hypothesis="Ice is cold.", facts=["hail is ice", "ice is cold"])
    assert (found["proved"], found["proof"], found["notation"]) == (True, *["sent2 -> hypothesis; "] * 2)
    assert (found["steps"][0]["premises"], found["missing"]) == (["ice is cold"], [])
    refused = client.post("/api/prove", hypothesis="Ice is cold.", facts=[])
    assert (refused.status, "has no facts" in refused.data["error"]) == (422, True)


def test_twenty_clients_at_once_each_get_their_own_answer_and_warnings(client, python):
    who = ("dog", "cat", "girl", "boy", "bird")
    pairs = [
        (f"the {one} runs", text)
        for one, text in product(who, ("an animal runs", "the cat sleeps", "tired", "\u72ac"))
    ]

    def visit(pair):
        reply = client.post("/api/explain", premise=pair[0], hypothesis=pair[1])
        return reply, client.ask("/api/edit", sentence=OTHER, changes={"ARG1": pair[0]})["text"]

    with ThreadPoolExecutor(20) as pool:
        visits = list(pool.map(visit, pairs))
    for pair, (reply, edited) in zip(pairs, visits, strict=True):
        unreadable = [
            note for note in json.loads(reply.headers.get("Explicans-Warnings", "[]")) if "lacks" in note
        ]
        assert [" ".join(pair) in note for note in unreadable] == [True] * (not pair[1].isascii())
        if pair[1].isascii():
            (expected,) = python.explainer.explain(pair)
            assert (reply.data["explanation"], reply.data["probabilities"]) == (
                expected.text,
                expected.probabilities,
            )
        assert edited == python.vae.edit(OTHER, {"ARG1": pair[0]})


def test_a_fault_that_only_the_model_can_see_is_one_message(client):
    reply = client.post("/api/decode", z=[[0.0, 1.0]])
    assert reply.status == 422 and "width" in reply.data["error"]
    reply = client.post("/page/change", sentence=SENTENCE, notches={"dimension 99999": 1})
    assert reply.status == 422 and "there is no notch" in reply.data["error"]


def test_the_map_has_each_sentence_once_and_as_it_was_written(client):
    chart = client.ask("/page/map")
    assert (
        chart["texts"][0] == "A dog is a kind of animal."
        and "a dog is a kind of animal" not in chart["texts"]
    )
    assert len(chart["texts"]) == len(chart["points"]) == 43
    (singing,) = (group for group in chart["colourings"]["V"] if group["content"] == "sing")
    assert [chart["texts"][at] for at in singing["members"]] == [t for t in chart["texts"] if "sings" in t]
    placed = client.ask("/page/place", sentence="The cat sings.")
    assert chart["texts"][placed["point"]] == "the cat sings"
    assert placed["at"] == pytest.approx(chart["points"][placed["point"]], abs=1e-3)
    assert placed["point"] not in [one["point"] for one in placed["neighbours"]]


@pytest.mark.parametrize("name", ["../../facts.txt", "/", "a\0b.txt", "\u72ac" * 200])
def test_an_uploaded_files_name_gives_only_its_format(client, name):
    content = b64encode(b"the dog runs\nthe cat sings\n").decode()
    assert (
        client.ask("/page/read", name=name, content=content, field="facts") == "the dog runs\nthe cat sings"
    )


def test_the_page_chooses_among_the_servers_vaes_and_the_api_cannot(client, folders):
    own, *bundled = (one["name"] for one in client.send("GET", "/page/spaces").data)
    assert folders["vae"].endswith(own) and {"semantic", "slots"} <= set(bundled) and "tagger" not in bundled
    assert "has no model" in client.post("/page/map", model=folders["vae"]).data["error"]
    assert "not a field" in client.post("/api/edit", sentence=OTHER, model="slots").data["error"]


@pytest.mark.parametrize("corpus", [["the dog runs"], ["the dog runs", "the cat sings"]])
def test_a_flat_vae_an_explainer_without_a_mixture_and_a_tiny_corpus_work(serving, trained, toy_vae, corpus):
    plain = trained("words", "latent.mixture=false", "training.steps=1")
    with serving({"explainer": str(plain), "vae": str(toy_vae("unsupervised"))}, corpus) as small:
        cases = small.ask("/page/cases", **PAIR)
        assert (len(cases["cases"]), cases["argues"], cases["walks"]) == (1, False, False)
        assert small.ask("/page/map")["colourings"] == {}
        assert len(small.ask("/page/place", sentence=OTHER)["neighbours"]) == len(corpus)
        assert not small.ask("/page/between", start=SENTENCE, end=OTHER)["routes"]
