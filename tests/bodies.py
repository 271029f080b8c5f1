"""A valid body for each API route that takes one, to go with the objects of the access table."""

from dataclasses import dataclass

from django.core.files.uploadedfile import SimpleUploadedFile


@dataclass
class Id:
    """The id of a project's first row under that related name."""

    rows: str

    def of(self, project):
        return getattr(project, self.rows).order_by("pk").values_list("pk", flat=True)[0]


@dataclass
class File:
    name: str
    text: str


def filled(body, project, *, foreign=None, other_project=None):
    """The body with the project's ids, except that the field `foreign` gets the other project's."""

    def value(given, owner):
        if isinstance(given, list):
            return [value(each, owner) for each in given]
        if isinstance(given, File):
            return SimpleUploadedFile(given.name, given.text.encode())
        return given.of(owner) if isinstance(given, Id) else given

    return {name: value(given, other_project if name == foreign else project) for name, given in body.items()}


def fields_holding(kind, body):
    listed = {name: given if isinstance(given, list) else [given] for name, given in body.items()}
    return [name for name, values in listed.items() if any(isinstance(each, kind) for each in values)]


NAME = {"name": "New"}
MEMBER, ROUND, RELEASE, VERSION = Id("members"), Id("rounds"), Id("releases"), Id("taxonomy_versions")
LABELS = File("labels.csv", "conversation_id,turn,annotator,label\nc,1,a,__none__\nc,1,b,__none__\n")
STEPS = {"key": "k", "steps": [{"do": "move", "cards": [1], "to": "aside"}]}
SIMULATION = {"tasks": "starter", "models": ["m"]}

BODIES = {
    "adjudication-comment": {"text": "Why?"},
    "agreement-tables": {"files": [LABELS]},
    "assignment-draft": {"revision": 0, "answer": [{"turn": 2, "marks": [{"note": "Odd"}]}]},
    "assignment-skip": {"revision": 0, "reason": "Not my language"},
    "assignment-submit": {"revision": 0, "answer": []},
    "calibration-create": NAME | {"raters": [MEMBER], "earlier_round": ROUND},
    "card-list": {"file": File("cards.csv", "note\nA new note\n")},
    "code": NAME,
    "code-example-add": {"text": "An example"},
    "code-merge": {"into": "repetitive_response"},
    "code-new": NAME,
    "code-shift": {"by": 1},
    "code-split": {"names": ["One", "Other"]},
    "conversation-split": {"sessions": [[1, 4]], "revision": 1, "turn_count": 4},
    "deck": NAME,
    "deck-list": NAME,
    "detector-run-list": {"source": Id("sources")},
    "detector-run-plan": {"detector": "llm", "model": "m", "source": Id("sources")},
    "detector-run-sample": NAME | {"size": 1},
    "detector-run-suggest": {"round": ROUND},
    "draft": STEPS | {"base": 0, "why": "It fits nowhere"},
    "draft-comments": {"text": "Why?"},
    "draft-list": {},
    "draft-publish": NAME,
    "endpoint-test": {"model": "m"},
    "look-approve": {"model": "m"},
    "look-cards": {"deck": Id("decks")},
    "look-code": NAME,
    "look-create": {"description": "It apologises.", "sample": Id("samples")},
    "model-sort": {"model": "m"},
    "tuning": {"release": RELEASE, "model": "m"},
    "tuning-remedy": {"remedy": "example"},
    "tuning-rule": {"definition": "New", "use_when": "", "avoid_when": ""},
    "tuning-wording": {},
    "evaluation-list": {"release": RELEASE, "split": "all"},
    "evaluation-plan": {"release": RELEASE, "split": "all", "detector": "llm", "model": "m"},
    "evaluation-predictions": {
        "release": RELEASE,
        "split": "all",
        "file": File("found.csv", "conversation_id,turn,smell\nchat-0,1,__none__\n"),
    },
    "invitation-list": {"role": "expert"},
    "iteration-create": {},
    "judge-audit-item": {"met": [True, False], "is_acceptable": False},
    "judge-audit-list": NAME | {"runs": [Id("simulation_runs")], "auditors": [MEMBER]},
    "turn-note-create": {"turn": 1, "text": "Seen."},
    "turn-note-card": {"deck": Id("decks")},
    "label-import": {"file": LABELS, "round": "New"},
    "member": {"languages": [], "role": "expert"},
    "membership": {"languages": ["English"]},
    "project": NAME,
    "project-list": NAME,
    "release-list": {"rounds": [ROUND]},
    "release-preview": {"rounds": [ROUND]},
    "round": NAME,
    "round-cards": {},
    "round-exclusion": {"reason": "Not coding"},
    "round-list": NAME | {"raters": [MEMBER], "raters_per_session": 1, "version": VERSION, "earlier_round": ROUND},
    "round-next": {},
    "round-raters": {"rater": MEMBER},
    "sample-list": NAME | {"source": Id("sources"), "leave_out": ["s"]},
    "sending-resume": {"max_calls": 5},
    "session-audit-item": {"finding": "right"},
    "session-audit-list": NAME | {"auditors": [MEMBER]},
    "session-audit-progress": {"early": True},
    "simulation-continue": {},
    "simulation-list": SIMULATION,
    "simulation-plan": SIMULATION,
    "project-delete": {"name": "study"},
    "sort": STEPS,
    "sort-import": {"file": File("sorts.csv", "item,annotator,label\n#0001 note 1,guest,Pile\n")},
    "sort-start": {},
    "sort-submit": {},
    "source": {"licence": "MIT", "sharing": "public"},
    "source-import": {},
    "source-list": {"files": [File("chats.csv", "prompt,reply\nHello,Hi\n")]},
    "source-preview": {},
    "split": {},
    "split-with-model": {"model": "m"},
    "task-file-list": {"file": File("task.toml", 'id = "t"\nprompt = "Say hello."\nchecklist = ["It says hello."]\n')},
    "taxonomy-list": {"start": "empty"},
    "token-list": NAME,
    "trained-model-list": {"release": RELEASE},
    "verdict": {"code_keys": []},
    "verdict-example": {"key": "code_rollback", "text": "An example"},
    "version": NAME,
    "version-import": {"file": File("codes.csv", "name,definition\nNew,A definition\n")},
    "version-publish": {},
}
