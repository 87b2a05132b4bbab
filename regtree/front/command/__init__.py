"""The command: `options` says what it accepts, `verbs` does the work, and `main` joins them."""
