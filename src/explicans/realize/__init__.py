"""Writing English from a parse: the forms of words, agreement and edits. All is in lower case."""
