"""Diagrams of a tree, in SVG, DOT and Mermaid."""
