"""The search for an entailment tree, over any embedder, scorers and verifier given as functions."""
