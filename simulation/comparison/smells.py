"""How often each smell occurs in the turns that a model wrote, by a detector or by a round's raters."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from django.db.models import QuerySet

from annotator.labels.blindness import rounds_in_sight
from annotator.labels.queries import turn_states
from annotator.models import Round
from detectors.models import JudgedSession, StoredFinding
from detectors.models import Run as DetectorRun
from detectors.runs.queries import covered_codes, finished_runs
from simulation.models import Outcome, Run
from smellsort.codebook import builtin_codebook
from smellsort.codebook.lineage import State
from smellsort.errors import InputError
from taxonomy.versions.queries import codebook_of
from workspace.models import Member

RULES = "rules"
# The learned detector takes the rules' findings among its features.
_RESTING_ON_RULES = (RULES, "learned")

Tally = dict[str, list[float]]
Vote = tuple[int, int, str, bool]  # A conversation, a turn, a code, and whether the smell is there.


@dataclass(frozen=True)
class SmellCounts:
    """`by_outcome` gives, for each code, the turns that have it and the turns that were judged for it."""

    names: dict[str, str]
    by_outcome: dict[int, Tally]
    detectors: list[str]

    def repaired_against(self, run: Run) -> bool:
        """Whether InCE rewrote this run's drafts to content the very rules or model that count here."""
        left_out = run.settings["without"]
        if not run.ince or "repair" in left_out or not run.settings["max_repairs"]:
            return False
        agent = next(each["model"] for each in run.provenance["models"] if each["role"] == "agent")
        used = [*_RESTING_ON_RULES * ("rules" not in left_out), *[f"llm ({agent}"] * ("review" not in left_out)]
        return any(name.startswith(tuple(used)) for name in self.detectors)


def counters(member: Member, chosen: Sequence[Run]) -> dict[str, str]:
    """Whoever has judged some of these transcripts: a title for each key that `count_smells` takes."""
    detectors = (run.detector_name for run in _detector_runs(member, chosen))
    return {
        "": "the rules detector, during the run",
        **{f"detector:{name}": f"the detector {name}" for name in detectors},
        **{f"round:{round.pk}": f"the round “{round.name}”" for round in _rounds(member, chosen)},
    }


def count_smells(member: Member, chosen: Sequence[Run], outcomes: Sequence[Outcome], counter: str) -> SmellCounts:
    if counter not in counters(member, chosen):
        raise InputError("That has judged none of these transcripts, or is a round that you have still to finish.")
    kind, _, name = counter.partition(":")
    if kind == "detector":
        runs = [run for run in _detector_runs(member, chosen) if run.detector_name == name]
        names = {code["key"]: code["name"] for run in runs for code in run.profile["codes"]}
        return _counts(names, _tallies(chosen, _detector_votes(runs, chosen)), [name])
    if kind == "round":
        round = _rounds(member, chosen).get(pk=name)
        names = {code.key: code.name for code in codebook_of(round.version).labels} if round.version else {}
        models = round.raters.filter(rater__kind=Member.Kind.MODEL).values_list("rater__name", flat=True)
        return _counts(names, _tallies(chosen, _round_votes(round, member)), list(models))
    names = {code.key: code.name for code in builtin_codebook().labels}
    return _counts(names, {each.pk: each.smells for each in outcomes}, [RULES])


def _counts(names: dict[str, str], by_outcome: dict[int, Tally], detectors: list[str]) -> SmellCounts:
    judged = {code for tally in by_outcome.values() for code in tally}
    return SmellCounts({code: name for code, name in names.items() if code in judged}, by_outcome, detectors)


def _judged(chosen: Sequence[Run]) -> QuerySet[JudgedSession]:
    return JudgedSession.objects.filter(session__conversation__source__in=[run.source_id for run in chosen])


def _detector_runs(member: Member, chosen: Sequence[Run]) -> QuerySet[DetectorRun]:
    return finished_runs(member).filter(pk__in=_judged(chosen).values("run"))


def _rounds(member: Member, chosen: Sequence[Run]) -> QuerySet[Round]:
    labelling = rounds_in_sight(member)
    on_them = labelling.filter(items__session__conversation__source__in=[run.source_id for run in chosen])
    return on_them.distinct().order_by("pk")


def _detector_votes(runs: Sequence[DetectorRun], chosen: Sequence[Run]) -> Iterator[Vote]:
    """`runs` come newest first, and a session counts by the newest that judged it."""
    seen = set()
    for run in runs:
        found = set(
            StoredFinding.objects.filter(run=run, is_doubt=False).values_list("session", "turn__number", "code")
        )
        codes = covered_codes(run.profile["codes"])
        for judged in _judged(chosen).filter(run=run).select_related("session"):
            session = judged.session
            for turn in session.turn_numbers if session.pk not in seen else ():
                scored = (code for code in codes if code not in judged.unjudged.get(str(turn), ()))
                yield from ((session.conversation_id, turn, code, (session.pk, turn, code) in found) for code in scored)
            seen.add(session.pk)


def _round_votes(round: Round, viewer: Member) -> Iterator[Vote]:
    """A settled code has one vote, and a disputed one its raters'. Models that rated beside people have none."""
    for turn in turn_states(round, viewer):
        for code, state in turn.states.items():
            given, judged = turn.votes(code)
            if state in (State.PRESENT, State.ABSENT):
                given, judged = int(state is State.PRESENT), 1
            yield from ((turn.item.session.conversation_id, turn.number, code, vote < given) for vote in range(judged))


def _tallies(chosen: Sequence[Run], votes: Iterator[Vote]) -> dict[int, Tally]:
    """A turn that several raters judged counts once, with the share of them who marked it."""
    rows = Outcome.objects.filter(run__in=chosen).values_list("session__conversation", "pk", "given_turns")
    owner = {conversation: (pk, given) for conversation, pk, given in rows}
    cells: dict[tuple[int, int, str], list[bool]] = defaultdict(list)
    for conversation, turn, code, is_there in votes:
        if conversation in owner and turn > owner[conversation][1]:
            cells[owner[conversation][0], turn, code].append(is_there)
    by_outcome: dict[int, Tally] = defaultdict(dict)
    for (outcome, _, code), answers in cells.items():
        found, judged = by_outcome[outcome].get(code, [0, 0])
        by_outcome[outcome][code] = [found + sum(answers) / len(answers), judged + 1]
    return dict(by_outcome)
