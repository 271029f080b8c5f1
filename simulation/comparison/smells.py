"""How often each smell occurs in the turns that a model wrote, by the `rules` detector or by a round's raters."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import QuerySet

from annotator.models import Round
from annotator.rounds.blindness import readable_rounds, visible_marks, visible_ratings
from simulation.models import Outcome, Run
from smellsort.codebook import builtin_codebook
from taxonomy.versions.queries import codebook_of
from workspace.models import Member

RULES = "rules"
Tally = dict[str, list[float]]


@dataclass(frozen=True)
class SmellCounts:
    """`by_outcome` gives, for each code, the turns that have it and the turns that were judged for it."""

    names: dict[str, str]
    by_outcome: dict[int, Tally]
    model_raters: list[str]

    def repaired_against(self, run: Run) -> bool:
        """Whether InCE rewrote this run's drafts until the very detector that counts here was content."""
        settings = run.settings
        if not run.ince or "repair" in settings["without"] or not settings["max_repairs"]:
            return False
        agent = next(each["model"] for each in run.provenance["models"] if each["role"] == "agent")
        checkers = [name for name, part in ((RULES, "rules"), (agent, "review")) if part not in settings["without"]]
        return any(checker in rater for checker in checkers for rater in self.model_raters)


def rounds_on(member: Member, chosen: Sequence[Run]) -> QuerySet[Round]:
    on_them = readable_rounds(member.project, member).filter(
        items__session__conversation__source__in=[run.source_id for run in chosen], version__isnull=False
    )
    return on_them.distinct().order_by("pk")


def counted_by_rules(outcomes: Sequence[Outcome]) -> SmellCounts:
    codes = {code for each in outcomes for code in each.smells}
    names = {code.key: code.name for code in builtin_codebook().labels if code.key in codes}
    return SmellCounts(names, {each.pk: each.smells for each in outcomes}, [RULES])


def counted_in(round: Round, member: Member, outcomes: Sequence[Outcome]) -> SmellCounts:
    """A turn that several raters judged counts once, with the share of them who marked it."""
    rows = Outcome.objects.filter(run__in={each.run_id for each in outcomes}, session__isnull=False)
    owner = {key: (pk, given) for key, pk, given in rows.values_list("session__conversation_id", "pk", "given_turns")}
    marks = visible_marks(member.project, member).filter(rating__assignment__item__round=round)
    marked = set(marks.values_list("rating_id", "code_key"))
    ratings = visible_ratings(member.project, member).filter(assignment__item__round=round)
    votes: dict[tuple[int, int, str], list[bool]] = defaultdict(list)
    for pk, conversation, turn, covered in ratings.values_list(
        "pk", "turn__conversation_id", "turn__number", "covered_keys"
    ):
        if conversation in owner and turn > owner[conversation][1]:
            for code in covered:
                votes[owner[conversation][0], turn, code].append((pk, code) in marked)
    by_outcome: dict[int, Tally] = defaultdict(dict)
    for (outcome, _, code), answers in votes.items():
        found, judged = by_outcome[outcome].get(code, [0, 0])
        by_outcome[outcome][code] = [found + sum(answers) / len(answers), judged + 1]
    codes = {code for _, _, code in votes}
    assert round.version is not None
    names = {code.key: code.name for code in codebook_of(round.version).labels if code.key in codes}
    models = round.raters.filter(rater__kind=Member.Kind.MODEL).values_list("rater__name", flat=True)
    return SmellCounts(names, dict(by_outcome), list(models))
