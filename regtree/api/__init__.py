"""The estimator, its parameters and its tools: what a program imports."""
