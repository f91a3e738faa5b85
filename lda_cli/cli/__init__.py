"""The command line: the only code that prints or exits. It imports the rest late, to start fast."""
