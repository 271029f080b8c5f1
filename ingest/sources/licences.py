"""The terms on which a source's text may be passed on."""

import re
from collections.abc import Collection

from ingest.models import Source
from smellsort.readers import FORMATS

OPEN_LICENCES = ["ODC-BY", "CC0-1.0", "CC-BY-4.0", "CC-BY-SA-4.0", "CC-BY-NC-4.0", "MIT", "Apache-2.0"]
NO_SHARING = FORMATS["lmsys"].licence
_OPEN = re.compile(
    r"(mit|apache|bsd(-\d-clause)?|isc|cc-?0|cc-by(-nc)?(-sa)?|odc-by|odbl|pddl|cdla-permissive|[al]?gpl|mpl|unlicense"
    r"|public-domain)(-?v?[\d.]+)?(-only|-or-later)?"
)


def is_open(licence: str) -> bool:
    return _OPEN.fullmatch(re.sub(r"[\s_]+", "-", licence.strip().lower())) is not None


def terms(formats: Collection[str], asked: str = "") -> tuple[str, Source.Sharing]:
    """The licence and sharing of an import. In a mixture the strictest holds, and an unknown licence is internal."""
    presets = {FORMATS[name].licence for name in formats}
    if NO_SHARING in presets or asked == NO_SHARING:
        return NO_SHARING, Source.Sharing.FORBIDDEN
    licence = asked or (presets.pop() if len(presets) == 1 else "")
    return licence, Source.Sharing.PUBLIC if is_open(licence) else Source.Sharing.INTERNAL
