"""Questions put to a fitted model: heaps, quality and similarity."""
