"""What is kept on disk: model folders, checkpoints and shards, all as named arrays."""
