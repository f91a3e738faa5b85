"""A file per command. Each defines `command`, and its name, with dashes, is the command's."""
