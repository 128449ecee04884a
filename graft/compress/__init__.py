"""Running a noisy command and keeping what a reader needs: failures, errors and the summary."""
