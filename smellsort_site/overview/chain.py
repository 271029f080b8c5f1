"""Where a project stands on each link of the chain. It counts work, and shows no label or pile."""

from dataclasses import dataclass

from annotator.adjudication.queue import Queue
from annotator.labels.blindness import readable_rounds
from annotator.labels.queries import visible_verdicts
from annotator.models import Assignment, Round
from corpus.releases.queries import releases
from ingest.explore.census import census_of
from smellsort.plurals import counted
from taxonomy.decks.queries import cards
from taxonomy.models import Sort
from taxonomy.versions.queries import current_version
from workspace.models import Member, Project, Role
from workspace.web.navigation import project_url


@dataclass(frozen=True)
class Link:
    key: str
    phase: str
    title: str
    purpose: str
    page: str
    action: str
    action_page: str
    role: Role = Role.EXPERT


@dataclass(frozen=True)
class Standing:
    """A link is begun once it has a summary."""

    summary: str = ""
    is_done: bool = False


@dataclass(frozen=True)
class Stage:
    link: Link
    summary: str
    state: str
    url: str
    is_next: bool


GATHER, DISCOVER, LABEL, USE = "Gather sessions", "Discover a taxonomy", "Label", "Use the corpus"
# fmt: off
LINKS = [
    Link("import", GATHER, "Import", "Read chat logs: a public dataset, an app's export, or a table.",
         "source-list", "Import chat logs", "source-upload", Role.OWNER),
    Link("split", GATHER, "Sessions", "Find the coding turns, and group those that work on one task.",
         "session-list", "Find the coding sessions", "session-list"),
    Link("sample", GATHER, "Sample", "Draw a seeded sample for people to read.",
         "sample-list", "Draw a sample", "sample-create"),
    Link("open_coding", DISCOVER, "Open coding", "Read sessions and note what went wrong. Notes become cards.",
         "round-list", "Start open coding", "round-create"),
    Link("sorting", DISCOVER, "Card sort", "Several people sort the cards into piles, each on their own.",
         "deck-list", "Make a deck of cards", "deck-create"),
    Link("taxonomy", DISCOVER, "Taxonomy", "Reconcile the sorts into codes, or take the nine built-in smells.",
         "taxonomy-list", "Reconcile the sorts", "deck-list"),
    Link("labelling", LABEL, "Blind labelling", "Raters apply the codes without seeing each other's labels.",
         "round-list", "Start a labelling round", "round-create"),
    Link("adjudication", LABEL, "Agreement and verdicts", "See kappa for each code, and settle the disputed turns.",
         "agreement", "Settle the disputed turns", "adjudication-list"),
    Link("release", LABEL, "Gold release", "Freeze the labels as a corpus with splits and a methods report.",
         "release-list", "Freeze a release", "release-create", Role.OWNER),
    Link("detectors", USE, "Detectors", "Train and evaluate detectors, and measure how common each smell is.",
         "detector-list", "Evaluate a detector", "detector-list"),
    Link("simulation", USE, "Simulations", "Run models against a simulated user, with and without InCE.",
         "simulation-list", "Compare models", "simulation-list", Role.OWNER),
]
# fmt: on


def chain(member: Member) -> list[Stage]:
    standings = _standings(member)
    upcoming = _next_link(standings)
    return [
        Stage(link, standing.summary, _state(standing), project_url(link.page, member.project), link == upcoming)
        for link in LINKS
        for standing in [standings[link.key]]
    ]


def _state(standing: Standing) -> str:
    return "done" if standing.is_done else "begun" if standing.summary else "waiting"


def _next_link(standings: dict[str, Standing]) -> Link | None:
    """Work that is under way comes first. A team may enter in the middle, so untouched links are passed over."""
    states = [_state(standings[link.key]) for link in LINKS]
    last_done = max((at for at, state in enumerate(states) if state == "done"), default=-1)
    under_way = (link for link, state in zip(LINKS, states, strict=True) if state == "begun")
    return next(under_way, None) or next(iter(LINKS[last_done + 1 :]), None)


def _standings(member: Member) -> dict[str, Standing]:
    project = member.project
    census, version = census_of(project), current_version(project)
    rounds = list(project.rounds.filter(is_calibration=False))
    labelling = [round for round in rounds if not round.is_open_coding]
    return {
        "import": _done_once_any(census.conversations, "conversation"),
        "split": _split(census.sessions, census.multi_turn_sessions, census.split),
        "sample": _done_once_any(project.samples.count(), "sample"),
        "open_coding": _rated([round for round in rounds if round.is_open_coding]),
        "sorting": _sorted(project),
        "taxonomy": Standing(str(version), is_done=True) if version else Standing(),
        "labelling": _rated(labelling),
        "adjudication": _adjudicated(member),
        "release": _done_once_any(releases(project).count(), "release"),
        "detectors": _done_once_any(project.detector_runs.count() + project.evaluations.count(), "run"),
        "simulation": _done_once_any(project.simulation_runs.count(), "run"),
    }


def _done_once_any(count: int, noun: str) -> Standing:
    return Standing(counted(count, noun), is_done=True) if count else Standing()


def _split(sessions: int, multi_turn: int, conversations_split: int) -> Standing:
    summary = f"{counted(sessions, 'session')}, {multi_turn:,} multi-turn"
    return Standing(summary, is_done=True) if conversations_split else Standing()


def _rated(rounds: list[Round]) -> Standing:
    if not rounds:
        return Standing()
    work = Assignment.objects.filter(item__round__in=rounds, item__excluded_reason="")
    waiting = work.filter(state=Assignment.State.OPEN, item__round__closed_at=None)
    submitted, left = work.filter(state=Assignment.State.SUBMITTED).count(), waiting.count()
    summary = f"{counted(len(rounds), 'round')}, {submitted:,} of {submitted + left:,} readings"
    # Notes become cards only once their round is closed.
    awaits_closing = any(round.is_open_coding and not round.closed_at for round in rounds)
    return Standing(summary, bool(submitted) and not (left or awaits_closing))


def _sorted(project: Project) -> Standing:
    count = cards(project).count()
    submitted = Sort.objects.filter(iteration__deck__project=project, state=Sort.State.SUBMITTED).count()
    summary = f"{counted(count, 'card')}, {counted(submitted, 'sort')} handed in"
    return Standing(summary, is_done=submitted > 1) if count else Standing()


def _adjudicated(member: Member) -> Standing:
    in_sight = readable_rounds(member.project, member)
    verdicts = visible_verdicts(member.project, member)
    if not (count := verdicts.count()):
        return Standing()
    # A team that has released a round chose to leave its remaining disputes unresolved.
    released = releases(member.project).values("rounds")
    unreleased = in_sight.filter(pk__in=verdicts.values("item__round")).exclude(pk__in=released)
    disputes_wait = any(Queue(round, member).turns() for round in unreleased)
    return Standing(counted(count, "verdict"), is_done=not disputes_wait)
