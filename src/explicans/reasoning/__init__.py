"""Propose, then verify: grounds and reasons over any NLI classifier, given as a function. Internal."""
