"""The `latent` concluder: a pointer network builds the conclusion from the parts of the premises' codes."""
