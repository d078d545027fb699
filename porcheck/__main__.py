"""`python -m porcheck`."""

from porcheck.cli import main

if __name__ == "__main__":
    main()
