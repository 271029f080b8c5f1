"""Who rated in the rounds, and who settled their disputes."""

from collections import Counter
from collections.abc import Sequence

from annotator.adjudication.queue import finished_items
from annotator.labels.blindness import OPERATOR, sighted_raters
from annotator.labels.queries import submitted, visible_verdicts
from annotator.models import Round, RoundRater
from corpus.contents.gathering import version_of
from corpus.report.parts import Part, table
from smellsort.plurals import counted
from workspace.models import Member


def rating(rounds: Sequence[Round]) -> Part:
    headers = [
        "Round",
        "Taxonomy",
        "Codes asked",
        "Raters",
        "Sessions",
        "With two or more raters",
        "Excluded",
        "Unfinished",
    ]
    paragraphs = [_independence(round) for round in rounds]
    return Part(paragraphs, [table("Rounds", headers, [_row(round) for round in rounds])])


def _row(round: Round) -> list[object]:
    work = submitted(round).filter(item__in=finished_items(round))
    kinds = Counter(map(_kind, round.raters.filter(rater__in=work.values("rater")).select_related("rater")))
    by_session = Counter(work.values_list("item", flat=True))
    excluded = round.items.exclude(excluded_reason="").count()
    return [
        round.name,
        f"v{version_of(round).number}",
        len(round.code_keys),
        ", ".join(counted(count, kind) for kind, count in sorted(kinds.items())),
        len(by_session),
        sum(count > 1 for count in by_session.values()),
        excluded,
        round.items.count() - excluded - len(by_session),
    ]


def _kind(seat: RoundRater) -> str:
    if seat.rater.kind == Member.Kind.MODEL:
        return "model"
    return "imported rater" if seat.round.is_imported else seat.role or "team member"


def _independence(round: Round) -> str:
    if round.is_imported:
        return f"The labels of “{round}” were imported, so Smellsort has no record of how independent they are."
    sentences = [f"In “{round}”, no rater could see another's labels until their own were locked."]
    if sighted := sighted_raters(round):
        sentences.append(
            f"However, {sighted:,} of them, as experts, could read others' labels on the same turns before they joined "
            "the round."
        )
    if round.earlier_round:
        sentences.append(f"It took over the sessions of “{round.earlier_round}”.")
    if discussed := submitted(round).filter(seen_discussed=True).count():
        sentences.append(f"In {counted(discussed, 'case')} the rater had already seen the session discussed.")
    if round.shows_suggestions:
        sentences.append("Raters saw a detector's suggestions.")
    return " ".join(sentences)


def verdicts(rounds: Sequence[Round]) -> Part:
    paragraphs = []
    for round in rounds:
        given = visible_verdicts(round.project, OPERATOR).filter(item__round=round, by_majority=False)
        if experts := set(given.values_list("expert", flat=True)):
            also_rated = len(experts & set(submitted(round).values_list("rater", flat=True)))
            paragraphs.append(
                f"In “{round}”, {counted(len(experts), 'expert')} gave {counted(given.count(), 'verdict')}. Of these "
                f"experts, {also_rated or 'none'} also rated in the round."
            )
    return Part(paragraphs)
