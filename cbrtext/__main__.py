"""``python -m cbrtext``."""

from cbrtext.cli import main

if __name__ == "__main__":
    main()
