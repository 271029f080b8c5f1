"""Which codes a file of labels judged. A judged code that a rating lacks counts as absent."""

from collections import defaultdict
from collections.abc import Sequence

from annotator.imports.matching import Match
from annotator.imports.table import LabelFile
from annotator.labels.blindness import Viewer
from annotator.labels.queries import visible_marks
from smellsort.codebook import Codebook
from smellsort.codebook.questions import session_codes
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


def implied_codes(file: LabelFile, book: Codebook) -> list[str]:
    """The codes and categories that a file shows itself to be about. None if it may have judged every code."""
    ratings = file.ratings.values()
    used = {key for rating in ratings for key in rating.keys}
    if ratings and all(rating.covered is not None for rating in ratings):
        return sorted(used.union(*(rating.covered or () for rating in ratings)))
    if file.named_codes and used <= set(judged_keys(book, file.named_codes)):
        return file.named_codes
    # A file that only ever answers questions does not say that the other codes are absent.
    answered = [question for question in book.questions if question.answers(used)]
    is_all_answers = used <= {key for question in answered for key in question.codes}
    has_clean_turn = any(rating.says_clean for rated, rating in file.ratings.items() if rated.turn is not None)
    return [question.key for question in answered] if is_all_answers and not has_clean_turn else []


def settle_coverage(file: LabelFile, book: Codebook, judged: Sequence[str]) -> None:
    """Gives each rating the codes that it decides, and drops one that decides none."""
    of_session = session_codes(book.questions)
    for rated, rating in list(file.ratings.items()):
        # An unknown label may be any of the other codes, so they stay open until it is mapped.
        stated = rating.covered if rating.covered is not None else set() if rating.has_unknown else set(judged)
        covered = {
            key for key in stated.intersection(judged) | rating.keys if (key in of_session) == (rated.turn is None)
        }
        for question in (question for question in book.questions if question.is_exclusive):
            answers = question.answers(rating.keys)
            covered = covered.union(question.codes) if len(answers) == 1 else covered.difference(question.codes)
            if len(answers) > 1:
                names = " and ".join(f"“{book[key].name}”" for key in answers)
                for finding in (finding for finding in rating.findings if finding.code_key in answers):
                    file.report(finding.where, f"“{question.name}” takes one answer, but {rated.rater} gave {names}.")
        rating.covered = covered
        rating.findings = [finding for finding in rating.findings if finding.code_key in covered]
        if not covered:
            del file.ratings[rated]


def refuse_unjudged(file: LabelFile, judged: Sequence[str]) -> None:
    if others := {key for rating in file.ratings.values() for key in rating.keys}.difference(judged):
        raise InputError(f"The file uses “{min(others)}”, which is not among the judged codes. {_HOW}")


def overruling_cautions(project: Project, viewer: Viewer, matches: Sequence[Match], judged: Sequence[str]) -> list[str]:
    """For a file that did not say what it judged. One that shares no code with an earlier round must say."""
    used, turns = {mark.code_key for match in matches for mark in match.marks}, {match.turn_id for match in matches}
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
