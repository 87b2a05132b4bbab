"""What diagrams and plots are both drawn with: SVG, colours and lettering."""
