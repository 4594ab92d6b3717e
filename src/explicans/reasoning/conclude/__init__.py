"""Whether a draft is a conclusion of its premises."""
