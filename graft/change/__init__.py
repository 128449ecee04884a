"""What differs between two views, and what follows from it. `review.Review` is the way in."""
