"""Documents as word counts: their types, their readers, and how text becomes them."""
