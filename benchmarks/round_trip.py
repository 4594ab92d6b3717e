"""How many of a file's sentences, one a line, come back from their codes word for word.

python benchmarks/round_trip.py benchmarks/data/everyday_test.txt MODEL...
"""

import sys
import warnings
from pathlib import Path

from explicans import SentenceVAE
from explicans.text.words import plain_sentence, without_accents

if __name__ == "__main__":
    warnings.simplefilter("ignore")  # of words that a model lacks
    texts = list(map(plain_sentence, Path(sys.argv[1]).read_text("utf-8").splitlines()))
    for name in sys.argv[2:]:
        vae = SentenceVAE.load(name, device="cpu")
        written = zip(vae.decode(vae.encode(texts)), map(without_accents, texts), strict=True)
        print(f"{name}: {sum(own == text for own, text in written)} of {len(texts)}")
