"""Trees that are kept outside: JSON both ways, its older versions, and scikit-learn's trees."""
