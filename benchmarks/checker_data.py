"""Splits labelled claims into the folders that train the detector and fit the checker's heads.

    python benchmarks/checker_data.py CLAIMS_FOLDER MNLI_FILE OUT

No source is in both `OUT/detector`'s training files and `OUT/heads`.
"""

import json
import sys
from pathlib import Path
from zlib import crc32

SHARED = ("scifact_dev", "wice_dev", "wice_words_dev", "summedits_dev")  # one source in five is held out
NLI_ROWS = 900


def rows(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def write(path: Path, own: list[dict]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(row) + "\n" for row in own), "utf-8")


def main(claims: Path, mnli: Path, out: Path) -> None:
    for name in ("ragtruth", "defacto"):
        write(out / "detector" / f"{name}_train.jsonl", rows(claims / f"{name}_train.jsonl"))
        for folder in ("detector", "heads"):
            write(out / folder / f"{name}_dev.jsonl", rows(claims / f"{name}_dev.jsonl"))
    for name in SHARED:
        own = rows(claims / f"{name}.jsonl")
        held = [row for row in own if crc32(row["source"].encode()) % 5 == 0]
        write(out / "detector" / f"{name[:-4]}_train.jsonl", [row for row in own if row not in held])
        write(out / "heads" / f"{name}.jsonl", held)
    pairs = [row for row in rows(mnli) if len(row["hypothesis"].split()) > 4][:NLI_ROWS]
    named = [{"source": row["premise"], "claim": row["hypothesis"], "label": row["label"]} for row in pairs]
    write(out / "detector" / "mnli_train.jsonl", named)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
