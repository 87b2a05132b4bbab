"""The model: what a fitted tree is, and how a row finds its leaf."""
