"""The explorer: a page of controls, served on this computer alone."""
