"""The front: the estimator, the tools around it, the command and the explorer."""
