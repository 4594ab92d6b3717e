"""`killing.py RECIPE DATA FOLDER` kills twenty runs and resumes each. It prints one JSON line a run.

Each run is a fork of this process, which saves importing torch again. A moment is one execution of one line
of the training package; twelve of the twenty are in the code that saves.
"""

import hashlib
import json
import os
import signal
import sys
from collections import Counter
from pathlib import Path
from random import Random

from explicans import Explainer
from explicans.models.model import DataOptions
from explicans.models.train import load_recipe, train
from explicans.training import checkpoint, folder, loop, monitor, weights

FILES = {module.__file__ for module in (checkpoint, folder, loop, monitor, weights)}
SAVING = {"replacing", "write_folder", "save_checkpoint", "_save", "_review"}
SETTINGS = ["training.steps=6", "training.evaluate_every=2", "training.dev_rows=9", "transformer.dropout=0.1"]


def run(output):
    train(load_recipe(sys.argv[1], SETTINGS), DataOptions([Path(sys.argv[2])], device="cpu"), output)


def traced(output, moment=None):
    """How often each line ran."""
    counts = Counter()

    def trace(frame, event, _):
        if frame.f_code.co_filename not in FILES:
            return None
        if event == "line":
            line = Path(frame.f_code.co_filename).name, frame.f_code.co_name, frame.f_lineno
            counts[line] += 1
            if (line, counts[line]) == moment:
                os.kill(os.getpid(), signal.SIGKILL)
        return trace

    sys.settrace(trace)
    run(output)
    sys.settrace(None)
    return counts


def files(output):
    found = {path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in output.iterdir()}
    # The checkpoint's header lists its metadata in no fixed order.
    stored = (output / folder.CHECKPOINT).read_bytes()
    tensors = stored[8 + int.from_bytes(stored[:8], "little") :]
    return found | {folder.CHECKPOINT: hashlib.sha256(tensors).hexdigest()}


def main():
    root, random = Path(sys.argv[3]), Random(0)
    run(root / "unbroken")
    counts = traced(root / "counted")
    saving = [line for line in counts if line[1] in SAVING]
    for number, line in enumerate(random.sample(saving, 12) + random.sample(list(counts), 8)):
        output, moment = root / str(number), (line, random.randint(1, counts[line]))
        if not (child := os.fork()):
            try:
                traced(output, moment)
            finally:
                os._exit(0)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        if (output / folder.MANIFEST).exists():
            Explainer.load(output, device="cpu")
        run(output)
        same = files(output) == files(root / "unbroken")
        print(json.dumps({"moment": moment, "status": status, "same": same}), flush=True)


if __name__ == "__main__":
    main()
