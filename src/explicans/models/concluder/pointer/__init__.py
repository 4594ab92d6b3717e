"""A pointer network over the words in the premises' codes. Stored folders need it; it is not trained."""
