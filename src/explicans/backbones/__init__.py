"""Other people's networks: fetching, pinning, adapters, and what is built on them alone. Internal."""
