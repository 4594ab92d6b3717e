"""Rows through a model in bulk: in order, in constant memory, resumed, and shared among processes."""
