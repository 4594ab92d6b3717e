"""Runs every command but `serve` once, in this folder, and prints each one's name.

They share a process, which saves importing torch for each.
"""

import csv
import shlex
import sys
from contextlib import redirect_stdout
from pathlib import Path

from explicans.cli.main import main

ONE, TWO = "'friction causes heat'", "'wind causes erosion'"
PREMISES = "'a fern is a kind of plant' 'a plant needs light'"
LABELLED = """premise,hypothesis,label,explanation
A dog runs.,An animal moves.,entailment,A dog is an animal.
A boy sings.,The boy is tired.,neutral,Not all boys who sing are tired.
A cat swims.,The cat is dry.,contradiction,A cat cannot swim and be dry.
"""


def run(line):
    sys.argv = ["explicans", *shlex.split(line)]
    print("$ explicans", line, file=sys.stderr, flush=True)
    try:
        with redirect_stdout(sys.stderr):
            main()
    except SystemExit as stop:
        if stop.code:
            raise
    print(line, flush=True)


for name in ("train.csv", "dev.csv"):
    Path(name).write_text(LABELLED)
Path("fern.txt").write_text("a fern is a kind of plant\na plant needs light\n")
Path("facts.txt").write_text(
    "".join(
        f"{cause} {verb} {effect}\n"
        for cause in ("friction", "wind", "rain", "light", "ice", "fire")
        for verb in ("causes", "means")
        for effect in ("heat", "change", "motion", "erosion", "damage")
    )
)

run("data list")
run("data get science-facts")
run("explain -i dev.csv -o explained.xlsx")
run("check facts.txt --claim 'Wind causes erosion.' -o checked.html")
run(f"tag {ONE}")
run(f"conclude {PREMISES}")
run(f"conclude {PREMISES} --model latent")
run("prove 'a fern needs light' --facts fern.txt -o proof.svg")
run("encode -i facts.txt -o z.npy --model unsupervised")
run("decode -i z.npy --model unsupervised")
run("sample -n 1 --model supervised")
run("sample -n 1 --model optimus-small")
run(f"edit {ONE} --set ARG1=damage")
run(f"interpolate {ONE} {TWO} --points 1 --model conditional")
run(f"traverse {ONE} --corpus facts.txt -n 1 --points 2 --model unsupervised")
run(f"combine add {ONE} {TWO} --no-traverse")
run(f"analogy {ONE} {TWO} 'rain causes heat'")
run(f"nearest {ONE} --corpus facts.txt")
run(f"steer {ONE} --from V=cause --to V=mean --corpus facts.txt --single-walk")
run("topics")
run("analyze facts.txt --vectors z.npy -o report")
run("evaluate judge --data dev.csv")
run("train judge --data train.csv -o judge --set training.steps=1")
run("sweep judge --data train.csv --held-out dev.csv --seeds 1 -o sweep --set training.steps=1")
run("ratings export explained.xlsx --data dev.csv -o sheet.csv")
with Path("sheet.csv").open() as blank, Path("rated.csv").open("w", newline="") as rated:
    rows = csv.DictReader(blank)
    writer = csv.DictWriter(rated, rows.fieldnames)
    writer.writeheader()
    writer.writerows(row | {"rating": 1} for row in rows)
run("ratings score rated.csv")
