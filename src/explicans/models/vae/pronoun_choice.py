"""The pronoun that stands for a noun."""

from explicans.models.animacy import are_people
from explicans.syntax.lexicon import table


def pronoun_for(noun: str, device: str) -> str:
    """ "He" or "she" only where the noun itself says so, "they" for any other person, and else "it"."""
    if noun in table("pronoun"):
        return table("pronoun")[noun]
    if not are_people([noun], device)[0]:
        return "it"
    return "she" if noun.endswith(("woman", "ress", "tess", "cess", "dess")) else "they"
