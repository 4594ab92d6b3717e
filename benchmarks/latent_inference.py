"""Conclusions drawn from the premises' codes, unverified, beside the baselines that learn nothing.

python benchmarks/latent_inference.py entailmentbank [FOLDER...] [--split dev] [--rows 300]
python benchmarks/latent_inference.py benchmarks/data/steps_test.jsonl [FOLDER...]

`probes.infer` is scored, and any concluder that is named. A file with `kind` is scored by kind and
exactly, and any other by BLEU and by the rule that `infer` chose.
"""

import argparse
import json
import warnings
from pathlib import Path

import numpy as np

from explicans import Concluder, InputError, SentenceVAE, probes
from explicans.corpora.catalog import locate
from explicans.models import unwrap
from explicans.models.concluder.pipeline import canonical
from explicans.studies.conclusions import bleu_of, longest_premise
from explicans.studies.evaluation import Settings
from explicans.studies.verification import judged_steps
from explicans.text.conclusions import copies
from explicans.text.records import Step


def inferred(vae: SentenceVAE, codes: np.ndarray) -> probes.Inference:
    try:
        return probes.infer(vae, codes)
    except InputError:
        return probes.Inference(codes[0], "none", [])


def main(options: argparse.Namespace) -> None:
    path = locate(options.corpus)
    settings = Settings([path], options.split)
    rows = list(map(json.loads, path.read_text().splitlines())) if path.is_file() else []
    if kinds := [row["kind"] for row in rows if "kind" in row]:
        steps = [Step(tuple(row["premises"]), row["conclusion"]) for row in rows]
    else:
        steps = settings.subset([s for s, _ in judged_steps(settings) if len(s.premises) == 2], options.rows)
    vae = SentenceVAE.load(options.vae, device="cpu")
    codes = vae.encode([text for step in steps for text in canonical(step).premises]).reshape(
        len(steps), 2, -1
    )
    made = [inferred(vae, own) for own in codes]
    written = {"infer": vae.decode([own.code for own in made]), "copying": list(map(longest_premise, steps))}
    if not options.quick:
        written["the mean of the codes"] = vae.decode(codes.mean(1))
    for name in options.models:
        drafts = unwrap(Concluder.load(name, device="cpu")).drafts(steps, {})
        written[Path(name).name] = [draft.text for draft in drafts]
    groups = np.array(kinds or [own.rule for own in made])
    for group in ["all", *sorted(set(groups))]:
        chosen = np.flatnonzero((groups == group) | (group == "all"))
        print(f"{group}, {len(chosen)}:")
        for name, texts in written.items():
            if kinds:
                exact = [copies(texts[at], [rows[at]["conclusion"], *rows[at]["also"]]) for at in chosen]
                score = settings.mean(np.array(exact), "higher", "exact")
            else:
                score = bleu_of([steps[at] for at in chosen], [texts[at] for at in chosen], settings)["bleu4"]
            print(f"    {name}: {score.value:.3g} ({score.interval[0]:.3g} to {score.interval[1]:.3g})")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("models", nargs="*")
    parser.add_argument("--vae", default="semantic")
    parser.add_argument("--split", default="test")
    parser.add_argument("--rows", type=int, default=1_000)
    parser.add_argument("--quick", action="store_true", help="leave out the mean of the codes")
    warnings.simplefilter("ignore")  # of words that a model lacks
    main(parser.parse_args())
