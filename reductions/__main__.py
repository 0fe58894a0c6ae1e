"""`python -m reductions` is `reduce`."""

import sys

from reductions.cli import main

if __name__ == "__main__":
    sys.exit(main())
