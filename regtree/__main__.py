"""`python -m regtree`."""

from regtree.front.command import main

if __name__ == "__main__":
    main()
