"""Which codes a file of labels judged. A judged code that a rating lacks counts as absent."""

from collections import defaultdict
from collections.abc import Sequence

from annotator.imports.matching import Match
from annotator.labels.blindness import Viewer
from annotator.labels.queries import visible_marks
from smellsort.codebook import Codebook
from smellsort.errors import InputError
from smellsort.plurals import counted
from workspace.models import Project

ALL = "all"
_HOW = f"Name the codes that it judged (--codes KEY, or --codes {ALL})."
# With fewer, two raters of the same codes may just have found different things.
_LABELS_TO_TELL = 5


def judged_keys(book: Codebook, given: Sequence[str]) -> list[str]:
    """`given` has keys of codes or categories."""
    if unknown := [key for key in given if key not in book and key != ALL]:
        raise InputError(f"The taxonomy has no code or category with the key “{unknown[0][:60]}”.")
    if not given or (ALL in given and ALL not in book):
        return [code.key for code in book.labels]
    return [code.key for code in book.labels if any(above.key in given for above in book.path(code.key))]


def refuse_unjudged(matches: Sequence[Match], judged: Sequence[str]) -> None:
    if others := _used(matches).difference(judged):
        raise InputError(f"The file uses “{min(others)}”, which is not among the judged codes. {_HOW}")


def overruling_cautions(project: Project, viewer: Viewer, matches: Sequence[Match], judged: Sequence[str]) -> list[str]:
    """For a file that did not say what it judged. One that shares no code with an earlier round must say."""
    used, turns = _used(matches), {match.turn_id for match in matches}
    earlier = defaultdict(set)
    marks = visible_marks(project, viewer).filter(code_key__in=judged)
    for round, turn, key in marks.values_list("rating__assignment__item__round__name", "rating__turn", "code_key"):
        if turn in turns:
            earlier[round].add((turn, key))
    cautions = []
    for round, labels in sorted(earlier.items()):
        if not (overruled := [key for _, key in labels if key not in used]):
            continue
        problem = (
            f"The file never uses {', '.join(sorted(set(overruled)))}. If it judged them, it contradicts "
            f"{counted(len(overruled), 'label')} of “{round}”."
        )
        if used and len(overruled) == len(labels) >= _LABELS_TO_TELL:
            raise InputError(f"{problem} {_HOW}")
        cautions.append(f"{problem} It counts as having judged them. If it did not, delete the round. {_HOW}")
    return cautions


def _used(matches: Sequence[Match]) -> set[str]:
    return {mark.code_key for match in matches for mark in match.marks}
