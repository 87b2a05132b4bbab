"""`python -m regtree`."""

from regtree.front.command.main import main

if __name__ == "__main__":
    main()
