"""Names that only data carries from one file to another: of JSON, forms, sessions and markup."""

from itertools import chain

from graft.change.compare import Difference
from graft.change.data import attributes
from graft.change.data.keys import Keys
from graft.change.data.mirrors import Mirrors
from graft.change.data.requests import Requests
from graft.change.data.respellings import Respellings
from graft.change.data.sites import Sites
from graft.change.uses import Uses
from graft.model.command import Row

MOST_NAMES = 400


class Stranded:
    """The lines at the other end of the names that a change gave up."""

    def __init__(self, difference: Difference, uses: Uses) -> None:
        self.rows: list[Row] = []
        """A line may come twice."""
        self.is_complete = True
        earlier, sites = Sites(difference.before), Sites(difference.after)
        searches = chain(
            Mirrors(difference, sites).searches(),
            Requests(difference, uses, sites).searches(),
            Keys(difference, earlier, sites).searches(),
            attributes.searches(difference, sites),
            Respellings(difference, earlier, sites).searches(),
        )
        for count, search in enumerate(searches):
            if count == MOST_NAMES or uses.is_late():
                self.is_complete = False
                break
            self.rows += search()
