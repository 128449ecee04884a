"""Facts and paths to edges."""
