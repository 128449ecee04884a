"""Columns of text."""

from collections.abc import Sequence


def table(rows: Sequence[Sequence[str | int]]) -> list[str]:
    """The first row holds the headings. A column of numbers is aligned to the right."""
    cells = [[f"{cell:,}" if isinstance(cell, int) else cell for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    sides = [">" if isinstance(cell, int) else "<" for cell in rows[-1]]
    layout = "  ".join(f"{{:{side}{width}}}" for side, width in zip(sides, widths, strict=True))
    return [layout.format(*row).rstrip() for row in cells]
