"""Ways for a grammar or an emission to hold a distribution over outcomes."""
