"""From a text to its claims, their evidence and their verdicts."""
