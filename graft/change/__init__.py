"""What differs between two views, and what follows from it. `review` is the way in."""
