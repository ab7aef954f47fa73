"""The `skerry` command."""

import os
import sys


def main() -> None:
    os.execv(os.path.join(os.path.dirname(__file__), "bin", "skerry"), ["skerry", *sys.argv[1:]])


if __name__ == "__main__":
    main()
