"""Sessions, rounds and submitted answers for tests."""

from annotator.models import Assignment
from annotator.reader.actions import submit, take_next
from annotator.reader.answers import MarkAnswer, TurnAnswer
from annotator.rounds.actions import create_round
from ingest.models import Conversation, Session, Source, Turn
from ingest.samples.actions import draw_sample
from ingest.sessions.store import session_for
from taxonomy.versions.actions import ensure_current_version

TURNS = [
    ("Write add(a, b). Never print.", "```python\ndef add(a, b):\n    return a + b\n```"),
    ("Now round it.", "```python\ndef add(a, b):\n    print(a, b)\n    return round(a + b)\n```"),
    ("It still prints.", "Sorry about that."),
]


def make_sessions(project, count, *, turns=TURNS, language="English"):
    source = Source.objects.create(project=project, name="chats")
    sessions = []
    for index in range(count):
        conversation = Conversation.objects.create(
            project=project, source=source, key=f"chat-{source.pk}-{index}", language=language, turn_count=len(turns)
        )
        Turn.objects.bulk_create(
            Turn(conversation=conversation, number=number, prompt=prompt, reply=reply)
            for number, (prompt, reply) in enumerate(turns, 1)
        )
        sessions.append(session_for(conversation=conversation, turn_numbers=range(1, len(turns) + 1)))
    return sessions


def make_round(team, *, sessions=2, name="Pilot", raters=None, open_coding=False, **options):
    """On the built-in taxonomy, for the two annotators. `sessions` is a number to make, a list, or None."""
    return create_round(
        project=team.project,
        actor=team.expert,
        name=name,
        raters=[team.annotator, team.second_annotator] if raters is None else raters,
        version=None if open_coding else ensure_current_version(project=team.project),
        sessions=make_sessions(team.project, sessions) if isinstance(sessions, int) else sessions,
        **options,
    )


def marked(turn, code="", **evidence):
    return TurnAnswer(turn, [MarkAnswer(code, **evidence)])


def rate_next(rater, round, *answer):
    return submit(actor=rater, assignment=take_next(actor=rater, round=round), answer=answer)


def rate_all(rater, round, *answer):
    while assignment := take_next(actor=rater, round=round):
        submit(actor=rater, assignment=assignment, answer=answer)


def held_by(round, rater=None):
    assignments = Assignment.objects.filter(item__round=round, state__in=Assignment.HOLDING)
    return assignments.filter(rater=rater) if rater else assignments


def make_sample(team, *, frame=6, size=2):
    sessions = make_sessions(team.project, frame)
    Session.objects.filter(pk__in=[session.pk for session in sessions]).update(is_current=True)
    return draw_sample(project=team.project, actor=team.expert, name="Main", size=size)
