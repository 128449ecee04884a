"""Names among implicit receivers and extensions, which their arguments choose between."""
