"""A codebook with a question of each kind, and rounds on it."""

import json

from annotator.reader.answers import MarkAnswer, TurnAnswer
from annotator.rounds.actions import create_round
from smellsort.codebook import read_codebook
from taxonomy.versions.actions import publish_codebook
from tests.annotator.builders_rounds import make_sessions


def category(name, codes, **question):
    return {"name": name, "children": [{"key": key, "name": text} for key, text in codes.items()], **question}


DOCUMENT = {
    "name": "Study",
    "codes": [
        category("Smells", {"loop": "Loop", "forget": "Forget"}),
        category("Role", {"ask": "Ask", "fix": "Fix", "thank": "Thank"}, choice="one"),
        category("Outcome", {"low": "1", "mid": "2", "high": "3"}, choice="scale", unit="session"),
    ],
}
BOOK = read_codebook(json.dumps(DOCUMENT).encode())


def publish_book(project, book=BOOK):
    return publish_codebook(project=project, book=book)[0]


def question_round(team, *, sessions=1, raters=None, name="Pilot", book=BOOK, **options):
    raters = raters or [team.annotator, team.second_annotator]
    return create_round(
        project=team.project,
        actor=team.expert,
        name=name,
        raters=raters,
        raters_per_session=len(raters),
        version=publish_book(team.project, book),
        sessions=make_sessions(team.project, sessions) if isinstance(sessions, int) else sessions,
        **options,
    )


def answer(words):
    """`"ask+low fix+loop thank"`: a word a turn, with its codes."""
    return [TurnAnswer(n, [MarkAnswer(key) for key in word.split("+")]) for n, word in enumerate(words.split(), 1)]
