"""Outputs: text, pictures, JSON and code. They read the model and know nothing of learning."""
