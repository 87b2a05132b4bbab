"""Pictures: tree diagrams, as SVG, DOT or Mermaid from one description, and plots."""
