"""From a label to its grounds, and from grounds to a reason that has passed a check."""
