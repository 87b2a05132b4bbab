"""Data: the door. Input and files are checked once and become columns of floats."""
