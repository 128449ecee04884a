"""The ledger's totals, priced, with the method that they rest on."""

import math
from typing import Any

from graft.index.context import Context
from graft.model.errors import GraftError
from graft.savings import answers, grep, ledger
from graft.savings.totals import COUNTS, Row, grouped, settle

DEFAULT_PRICE = 3.0
METHOD = {
    "Questions": (
        f"ask and pack are set against a grep for the question's {grep.MOST_KEYWORDS} most telling "
        f"words, plus reading the top {grep.FILES_FOR_A_QUESTION} files."
    ),
    "Symbols and outlines": (
        "symbol and skeleton are set against reading the file, or at most "
        f"{answers.FILES_FOR_AN_OUTLINE} of a folder's."
    ),
    "Callers": (
        "callers is set against a grep for the name, plus reading at most "
        f"{grep.FILES_FOR_CALLERS} of the files that hold it."
    ),
    "Commands": "run is set against the command's full output, so its saving is exact.",
    "Costs": (
        "A miss and context that a hook pushed unasked have no baseline, so they count against "
        "graft. Other commands count neither way."
    ),
    "Limits": (
        f"A grep counts for at most {grep.MOST_GREP_LINES} lines and a file for at most "
        f"{grep.LONGEST_READ:,} tokens, once an hour for each command. A token is four "
        "characters. The ledger cannot tell whether an answer was right, and does not measure an "
        "agent's bill or success."
    ),
}


def summarise(context: Context, price: float | None) -> dict[str, Any]:
    price = _price(context) if price is None else price
    if not math.isfinite(price) or price < 0:
        raise GraftError(f"a price must be zero or more dollars per million tokens, not {price}")
    rows = settle(context)
    total = _with_saving({name: sum(row[name] for row in rows) for name in COUNTS})

    def by(field: str) -> list[Row]:
        return [_with_saving(group) for group in grouped(rows, field)]

    return {
        **total,
        "estimate": True,
        "price": price,
        "dollars": round(total["saved"] * price / 1e6, 4),
        "recording": ledger.is_on(context.repo),
        "by_command": sorted(by("command"), key=lambda group: -group["saved"]),
        "by_face": by("face"),
        "by_kind": by("kind"),
        "by_day": by("day"),
        "method": [{"topic": topic, "text": text} for topic, text in METHOD.items()],
    }


def _with_saving(group: Row) -> Row:
    return {**group, "saved": group["baseline"] - group["returned"]}


def _price(context: Context) -> float:
    setting = context.repo.setting("price", str(DEFAULT_PRICE))
    try:
        return float(setting)
    except ValueError:
        raise GraftError(
            f"graft.price is '{setting}'; set it to dollars per million input tokens, such as 2.50"
        ) from None
