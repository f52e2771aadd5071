"""The learners: how counts or gradients become parameters."""
