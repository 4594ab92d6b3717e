"""From a parse to a formula, and from formulas to what the solver can show of them."""
