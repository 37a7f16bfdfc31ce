"""``python -m relang``."""

import sys

from relang.cli import main

if __name__ == "__main__":
    sys.exit(main())
