"""Text from text, by any Hub sequence-to-sequence or causal model. Start from `loading.load_generator`."""
