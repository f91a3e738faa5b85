"""Where a pass over the documents runs, and the orderings and steps that passes share."""
