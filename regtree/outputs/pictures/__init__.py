"""Pictures: tree diagrams, as SVG or DOT from one description, and plots."""
