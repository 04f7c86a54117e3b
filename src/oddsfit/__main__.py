"""`python -m oddsfit`."""

from oddsfit.cli import main

if __name__ == "__main__":
    main()
