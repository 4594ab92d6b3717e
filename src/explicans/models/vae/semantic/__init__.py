"""The objective `semantic`: a block for each role, which holds what the role's words mean."""
