"""How a latent space holds known factors: eight metrics beside chance. See docs/quasi-symbolic-nli.md."""
