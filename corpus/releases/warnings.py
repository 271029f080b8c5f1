from corpus.contents import statements
from corpus.contents.disclosure import Disclosure
from corpus.models import Edition, Release


def release_warnings(release: Release, edition: Edition) -> list[str]:
    """What may surprise someone who has just written the release."""
    disclosure = Disclosure(release, edition)
    withheld = [
        f"The text of “{source['name']}” is left out ({statements.TERMS[source['terms']]})."
        for source in release.manifest["sources"]
        if disclosure.withholds(source["terms"])
    ]
    return [*statements.label_notes(disclosure), *withheld]
