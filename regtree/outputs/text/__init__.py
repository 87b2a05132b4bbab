"""A tree as text: rules, explanations, the story of its growth, and tables of errors."""
