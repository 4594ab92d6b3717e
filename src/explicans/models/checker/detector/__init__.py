"""The detector reads a source once, and then says of each claim whether it holds and which words do not."""
