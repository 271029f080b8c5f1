"""A small study: chats of which some repeat themselves, a labelled sample of them, and its release."""

from annotator.reader.actions import submit, take_next
from annotator.rounds.actions import close_round
from corpus.releases.actions import start_release
from corpus.releases.queries import releases
from detectors.evaluations.actions import start_evaluation
from detectors.models import Evaluation, Run
from detectors.runs.actions import start_run
from ingest.models import Conversation, Session, Source, Turn
from ingest.samples.actions import draw_sample
from tests.annotator.builders_rounds import make_round, marked
from tests.smellsort.detection.chats import fenced
from workspace.jobs.foreground import run_in_foreground

REPEATED = "repetitive_response"


def exchanges(number):
    """Of every four chats, the first repeats its code, which `rules` finds, and the second its advice."""
    first, other = (
        fenced(f"rows = load({number})\ntotal = {name}(rows)\nshow(total, {number})") for name in ("add", "mend")
    )
    second = {0: first, 1: f"As I said, try once more with file {number}."}.get(number % 4, other)
    return [(f"Sum the rows of table {number * 7919}.", first), (f"It crashes on row {number} of my file.", second)]


def add_sessions(project, count, *, start=0, **source):
    """Model `a` has the chats with the numbers below 12, and `b` the others."""
    source = Source.objects.create(project=project, name=f"chats from {start}", **source)
    for number in range(start, start + count):
        key, model = f"chat-{number}", "a" if number < 12 else "b"
        chat = Conversation.objects.create(project=project, source=source, key=key, model=model, turn_count=2)
        Turn.objects.bulk_create(
            Turn(conversation=chat, number=n, prompt=p, reply=r) for n, (p, r) in enumerate(exchanges(number), 1)
        )
        Session.objects.create(
            project=project, conversation=chat, key=f"{key}:1-2", turn_numbers=[1, 2], turn_count=2, is_current=True
        )
    return source


def label(team, round):
    for rater in (team.annotator, team.second_annotator):
        while assignment := take_next(actor=rater, round=round):
            repeats = int(assignment.item.session.conversation.key.removeprefix("chat-")) % 4 < 2
            submit(actor=rater, assignment=assignment, answer=[marked(2, REPEATED, earlier_turn=1)] * repeats)
    return round


def labelled_sample(team, size, **design):
    sample = draw_sample(project=team.project, actor=None, name="Random", size=size, **design)
    return label(team, make_round(team, sessions=None, sample=sample))


def release_of(team, round):
    close_round(actor=team.expert, round=round)
    run_in_foreground(start_release(project=team.project, actor=None, rounds=[round], in_foreground=True))
    return releases(team.project).latest("pk")


def study(team, size=24):
    add_sessions(team.project, size)
    return release_of(team, labelled_sample(team, size))


def finished(row):
    run_in_foreground(row.job)
    row.refresh_from_db()
    return row


def run_rules(project, **fields):
    return finished(start_run(actor=None, run=Run(project=project, **fields), in_foreground=True))


def evaluated(release, **fields):
    evaluation = Evaluation(project=release.project, release=release, **fields)
    return finished(start_evaluation(actor=None, evaluation=evaluation, in_foreground=True))
