"""The models that took part, with their dates, settings and prompts as far as the project knows them."""

from collections.abc import Sequence

from django.db.models import Count, Max, Min, QuerySet

from annotator.labels.queries import submitted
from annotator.models import Round, Suggestion
from corpus.contents.public import Audience
from corpus.report.parts import Listing, Part
from ingest.sessions.queries import MODEL_JOB
from smellsort.plurals import counted
from workspace.models import Member, Project, StoredReply

_SETTINGS = ("temperature", "seed", "max_tokens", "max_completion_tokens")


def raters(rounds: Sequence[Round]) -> Part:
    """A model's labels are made elsewhere and imported, so the round's instructions are the only record of how."""
    part = Part()
    for round in rounds:
        if not submitted(round).filter(rater__kind=Member.Kind.MODEL).exists():
            continue
        if round.instructions.strip():
            part += Part(listings=[Listing(f"Settings and prompts of the models in “{round}”", round.instructions)])
        else:
            part += Part([f"The project has no record of the settings or prompts of the models in “{round}”."])
    return part


def suggesters(rounds: Sequence[Round], audience: Audience) -> Part:
    return Part(
        [
            f"In “{round}”, raters were shown {counted(count, 'suggestion')} from "
            f"{'a detector' if audience.is_public else f'the detector “{detector}”'}. The project records its settings."
            for round in rounds
            for detector, count in sorted(
                Suggestion.objects.filter(item__round=round).values_list("detector").annotate(Count("pk"))
            )
        ]
    )


def splitters(project: Project) -> Part:
    models = sorted(project.splits.exclude(model="").values_list("model").annotate(Count("pk")))
    if not models:
        return Part()
    part = Part([f"{model} split {counted(count, 'conversation')} into sessions." for model, count in models])
    replies = StoredReply.objects.filter(project=project, sending__job__kind=MODEL_JOB)
    for model in sorted(set(replies.values_list("model", flat=True))):
        part += _calls(model, replies.filter(model=model))
    return part


def _calls(model: str, replies: QuerySet[StoredReply]) -> Part:
    """Of a request, only the system message is free of chat text."""
    found = replies.aggregate(calls=Count("pk"), first=Min("created_at"), last=Max("created_at"))
    days = " to ".join(dict.fromkeys(f"{found[end]:%Y-%m-%d}" for end in ("first", "last")))
    text = f"The server gave the model's name as {model}. It answered {counted(found['calls'], 'call')} ({days})."
    request = replies.filter(request__has_key="messages").order_by("pk").values_list("request", flat=True).first()
    if request is None:
        return Part([f"{text} Their prompts were erased with a withdrawn source."])
    settings = ", ".join(f"{name} {request[name]}" for name in _SETTINGS if name in request) or "the server's own"
    return Part(
        [f"{text} Settings: {settings}. The whole prompts and raw replies hold chat text, and stay in the project."],
        listings=[Listing(f"Instructions to {model}, before the worked examples", request["messages"][0]["content"])],
    )
