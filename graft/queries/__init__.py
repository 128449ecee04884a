"""One module for each query: its parameters, its result, `run` and its text."""
