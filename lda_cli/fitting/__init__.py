"""The one training loop, its methods, their priors and their starting points."""
