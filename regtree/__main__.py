"""`python -m regtree`."""

from .command import main

if __name__ == "__main__":
    main()
