"""Conclusions drawn from the premises' codes, unverified, beside the baselines that learn nothing.

python benchmarks/latent_inference.py CORPUS MODEL... [--split dev] [--rows 300]

`explicans evaluate` gives these scores too, with many more, for one model at a time.
"""

import argparse
import warnings
from pathlib import Path

from explicans import Concluder
from explicans.corpora.catalog import locate
from explicans.models import unwrap
from explicans.studies.conclusions import bleu_of, longest_premise, mean_decoded, within_one_premise
from explicans.studies.evaluation import Settings
from explicans.studies.verification import judged_steps


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("models", nargs="+")
    parser.add_argument("--split", default="test")
    parser.add_argument("--rows", type=int, default=200)
    options = parser.parse_args()
    warnings.simplefilter("ignore")  # of words that a model lacks

    settings = Settings([locate(options.corpus)], options.split)
    steps = settings.subset([s for s, _ in judged_steps(settings) if len(s.premises) == 2], options.rows)
    written = {"copy the longer premise": list(map(longest_premise, steps))}
    written["the experts' conclusions"] = [step.conclusion for step in steps]
    for name in options.models:
        concluder = Concluder.load(name, device="cpu")
        written[Path(name).name] = [draft.text for draft in unwrap(concluder).drafts(steps, {})]
        if (control := f"the mean of the codes of {unwrap(concluder).recipe.vae}") not in written:
            written[control] = mean_decoded(concluder, steps)
    for name, texts in written.items():
        bleu = bleu_of(steps, texts, settings)["bleu4"]
        within = sum(map(within_one_premise, texts, (step.premises for step in steps))) / len(steps)
        shares = f"within one premise {within:.1%}"
        print(f"{name}: BLEU-4 {bleu.value:.1f} ({bleu.interval[0]:.1f} to {bleu.interval[1]:.1f}), {shares}")
        print(*(f"    {text}" for text in texts[:6]), sep="\n", flush=True)


if __name__ == "__main__":
    main()
