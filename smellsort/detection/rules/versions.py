"""Which earlier code a listing is a version of, and whether it is the whole of it or a snippet."""

from collections.abc import Iterator, Sequence

from smellsort.detection.rules.exchange import Exchange
from smellsort.detection.rules.listing import Listing, is_import


def versions(listing: Listing, earlier: Sequence[Exchange]) -> Iterator[tuple[Exchange, Listing]]:
    """Newest first: the listings that are largely in this one, or that hold most of it."""
    for before in reversed(earlier):
        old = max(filter(listing.may_be_version_of, before.listings), key=listing.shares, default=None)
        if (
            old
            and len(old.statements & listing.statements) >= 2
            and max(old.shares(listing), listing.shares(old)) >= 0.5
        ):
            yield before, old


def last_version(listing: Listing, earlier: Sequence[Exchange]) -> tuple[Exchange, Listing] | None:
    """The newest version that is more than a snippet of this listing."""
    return next((version for version in versions(listing, earlier) if listing.shares(version[1]) >= 0.35), None)


def is_full_rewrite(new: Listing, old: Listing) -> bool:
    """Whether `new` is offered in place of `old`: it leaves nothing out by a remark, and starts as a file does."""
    if new.elision or old.shares(new) < 0.5 or not new.may_share_language(old):
        return False
    if any(map(is_import, old.sequence)):
        return any(map(is_import, new.sequence))
    return old.sequence[0] in new.statements and (old.sequence[-1] in new.statements or len(new.rows) > 10)
