import errno
import json
import os
import shutil
import signal
import subprocess
import sys
from itertools import count
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file, save_file

from explicans import Judge, ModelError
from explicans.models import unwrap
from explicans.models.judge.network import JudgeNetwork
from explicans.training import loop
from explicans.training.folder import read_manifest

SHORT = "training.steps=6", "training.evaluate_every=2"
FULL = OSError(errno.ENOSPC, "No space left on device")


@pytest.fixture
def output(tmp_path):
    return tmp_path / "run"


@pytest.fixture
def train(cli, toy_recipes, toy_pairs, output):
    def run(*words, data=toy_pairs):
        settings = [f"--set={setting}" for setting in SHORT]
        return cli(
            "train", toy_recipes["judge"], "--data", data, "-o", output, "--device=cpu", *settings, *words
        )

    return run


@pytest.fixture
def resumes(train, output, trained):
    def check():
        unbroken = trained("judge", *SHORT)
        assert train().status == 0
        assert read_manifest(output) == read_manifest(unbroken)
        assert (output / "log.jsonl").read_text() == (unbroken / "log.jsonl").read_text()
        assert sorted(path.name for path in output.iterdir()) == sorted(
            path.name for path in unbroken.iterdir()
        )

    return check


def at_step(patch, when, fault):
    forward = JudgeNetwork.forward

    def faulty(self, batch, step):
        loss = forward(self, batch, step)
        return fault(loss) if step == when else loss

    patch.setattr(JudgeNetwork, "forward", faulty)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="it forks")
def test_twenty_kills_all_resume_to_the_unbroken_runs_files(toy_recipes, toy_pairs, tmp_path):
    command = [
        sys.executable,
        Path(__file__).with_name("killing.py"),
        toy_recipes["words"],
        toy_pairs,
        tmp_path,
    ]
    forkable = os.environ | {"OMP_NUM_THREADS": "1", "CUDA_VISIBLE_DEVICES": ""}
    done = subprocess.run(command, env=forkable, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr
    runs = list(map(json.loads, done.stdout.splitlines()))
    assert [(run["status"], run["same"]) for run in runs] == [(-signal.SIGKILL, True)] * 20, runs


def test_ctrl_c_stops_cleanly(train, resumes, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        at_step(patch, 3, interrupt)
        stopped = train()
    assert stopped.status == 130
    assert "stopped; the same command resumes" in stopped.stderr
    resumes()


def test_a_long_stretch_without_evaluation_is_checkpointed(train, resumes, output, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(loop, "_CHECKPOINT_SECONDS", -1)
        at_step(patch, 1, lambda _: sys.exit(1))
        train()
    with pytest.raises(ModelError, match="has no model yet"):
        Judge.load(output)
    assert "resuming after step 1" in train().stderr
    resumes()


def test_a_nan_loss_keeps_the_best_weights_so_far(train, resumes, output, monkeypatch):
    with monkeypatch.context() as patch:
        at_step(patch, 3, lambda loss: loss._replace(total=loss.total * torch.nan))
        stopped = train()
    assert stopped.status == 1
    assert "error: training stopped after step 3: the loss became nan" in stopped.stderr
    assert unwrap(Judge.load(output)).manifest.run["step"] == 2
    resumes()


@pytest.mark.parametrize("failing", range(7))
def test_a_full_disk_at_any_write_loses_nothing(train, resumes, output, monkeypatch, failing):
    write, writes = Path.write_bytes, count()

    def filling(path, content):
        if next(writes) < failing:
            return write(path, content)
        write(path, content[: len(content) // 2])
        raise FULL

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", filling)
        stopped = train()
    assert stopped.status == 1
    assert f"error: {output} cannot be written: No space left on device" in stopped.stderr
    assert not list(output.glob(".*.partial"))
    resumes()


def test_a_damaged_end_of_the_log_is_dropped(train, resumes, output):
    train("--steps=4")
    with (output / "log.jsonl").open("ab") as log:
        log.write(b'{"step": 5, "sp\0\0\xff\n')
    resumes()


def test_a_run_that_took_no_step_can_change_its_recipe(train, resumes, monkeypatch):
    def overflow(_):
        raise torch.OutOfMemoryError

    with monkeypatch.context() as patch:
        at_step(patch, 0, overflow)
        assert "ran out of memory; lower training.batch_size" in train("--set=training.batch_size=999").stderr
    assert "training.monitor must be one of loss, error" in train("--set=training.monitor=bleu").stderr
    resumes()


def test_resuming_anything_else_is_refused(train, resumes, toy_pairs, tmp_path, trained):
    other = shutil.copytree(toy_pairs, tmp_path / "other")
    with (other / "train.csv").open("a") as file:
        file.write("ice melts,water,neutral,it may be\n")
    train("--steps=2")
    for refused, change in [
        (train(data=other), "other data"),
        (train("--set=encoder.rank=2"), "encoder.rank = 4, not 2"),
        (train("--seed=1"), "training.seed = 0, not 1"),
        (train("--init", trained("judge", *SHORT)), "another --init"),
    ]:
        assert refused.status == 1
        assert f"began with {change};" in refused.stderr
    resumes()


def test_a_second_run_in_one_folder_is_refused(train, resumes, output, monkeypatch):
    seconds = []

    def second(loss):
        seconds.append(train())
        return loss

    with monkeypatch.context() as patch:
        at_step(patch, 3, second)
        assert train().status == 0
    assert [outcome.status for outcome in seconds] == [1]
    assert f"error: another run is writing into {output};" in seconds[0].stderr
    resumes()


def test_a_backbone_that_has_changed_is_refused(train, cli, tiny_bert, tmp_path, output):
    path = shutil.copytree(tiny_bert, tmp_path / "encoder") / "model.safetensors"
    setting = f"--set=encoder.name={path.parent}"
    train(setting, "--steps=2")
    Judge.load(output)
    changed = {name: 1.01 * value for name, value in load_file(path).items()}
    path.unlink()
    save_file(changed, path)
    with pytest.raises(ModelError, match=r"the weights of the backbone '.*encoder' have changed"):
        Judge.load(output)
    assert "began with other backbone weights" in train(setting).stderr
    assert "have changed" in train(setting, "--init", output).stderr


def test_another_programs_checkpoint_is_left_alone(train, output):
    output.mkdir()
    save_file({"theirs": torch.ones(1)}, output / "checkpoint.safetensors")
    assert "checkpoint.safetensors is damaged" in train().stderr
    assert list(load_file(output / "checkpoint.safetensors")) == ["theirs"]
