"""`python -m app.cli` is the `deskhand` command, for where a script would bring a console with it."""

from app.cli.main import main

if __name__ == "__main__":
    raise SystemExit(main())
