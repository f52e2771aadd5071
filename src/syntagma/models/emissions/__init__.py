"""How a hidden class produces a word, and the flows that a word vector may pass through."""
