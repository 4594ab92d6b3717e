"""A sentence's dependency parse, and what is read off it."""
