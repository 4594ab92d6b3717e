"""The vectors and their labels, as TensorBoard's embedding projector reads them."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from explicans.io.writing import merged, write_table
from explicans.studies.analysis.run import Outcome

FILES = re.compile(r"(vectors-\d+|metadata)\.tsv|projector_config\.pbtxt")
_LABELS = "metadata.tsv"


def write_projector(folder: Path, outcome: Outcome) -> None:
    dataset, topics = outcome.dataset, outcome.topics
    factors = {name: values for family in dataset.factors().values() for name, values in family.items()}
    columns: dict[str, Sequence[object]] = {"sentence": dataset.texts}
    if dataset.pairs:
        columns["premise"] = [pair.premise for pair in dataset.pairs]
        columns["hypothesis"] = [pair.hypothesis for pair in dataset.pairs]
    # The projector takes the first line for a header only if it has a second column.
    columns["row"] = [at + 1 for at in dataset.kept]
    if topics:
        columns["topic"] = topics.labels.tolist()
    columns = {"sentence": [], **merged({n: own for n, own in factors.items() if len(set(own)) > 1}, columns)}
    folder.mkdir(exist_ok=True)
    rows = zip(*columns.values(), strict=True)
    write_table(folder / _LABELS, (dict(zip(columns, row, strict=True)) for row in rows))

    entries = []
    for number, space in enumerate(outcome.spaces, 1):
        file = f"vectors-{number}.tsv"
        np.savetxt(folder / file, space.codes, "%.6g", "\t")
        fields = {"tensor_name": space.name, "tensor_path": file, "metadata_path": _LABELS}
        lines = (f"  {key}: {json.dumps(value, ensure_ascii=False)}\n" for key, value in fields.items())
        entries.append(f"embeddings {{\n{''.join(lines)}}}\n")
    (folder / "projector_config.pbtxt").write_text("".join(entries), "utf-8", "replace")
