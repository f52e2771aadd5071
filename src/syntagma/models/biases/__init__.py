"""Fixed preferences among trees. They are saved with a model, and act in training and decoding."""
