"""Tables: delimited text files, read as X and y."""
