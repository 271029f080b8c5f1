"""The rows of the access table. Each `tests/<app>/routes_<feature>.py` lists its feature's, in `routes(team)`."""

from dataclasses import dataclass

ANYONE = "anyone"
SIGNED_IN = "signed in"
ANNOTATOR = "annotator"
EXPERT = "expert"
OWNER = "owner"


@dataclass
class Route:
    """`methods` gives the least role for each method that the route takes. `args` follow the project's slug.

    With `only`, the object is that member's own, and everyone else is turned away whatever their role.
    """

    name: str
    methods: dict
    args: tuple = ()
    only: object = None
