"""The three relations between a premise and a hypothesis."""

import re
import unicodedata

from explicans.text.errors import InputError, quoted

LABELS = ("entailment", "neutral", "contradiction")  # numbered 0, 1, 2, as on Hugging Face
NOT_ENTAILMENT = "not_entailment"  # neutral or contradiction, in two-way data such as RTE and HANS


def parse_label(value: object, name: str = "the label", *, two_way: bool = False) -> str:
    """A label from its name in any case, its initial or its number. `two_way` admits NOT_ENTAILMENT."""
    text = unicodedata.normalize("NFKC", str(value)).strip().lower().removesuffix(".")
    for number, label in enumerate(LABELS):
        if text in (label, label[0], str(number), f"{number}.0"):
            return label
    if not re.fullmatch(r"no[nt][-_ ]?entailment", text):
        fault = "is unknown"
    elif not two_way:
        fault = "is two-way, which serves for scoring but not for training or explaining"
    else:
        return NOT_ENTAILMENT
    raise InputError(f"{name} {quoted(value)} {fault}; use entailment, neutral or contradiction (0, 1, 2)")
