from django.utils import timezone

from corpus.releases.actions import start_release
from corpus.releases.queries import releases
from detectors.evaluations.actions import evaluate_predictions
from detectors.looks.actions import ask_to_look
from detectors.models import Evaluation
from smellsort.codebook.json_file import to_document
from taxonomy.versions.queries import codebook_of
from tests.corpus.builders_releases import add_round, both
from tests.detectors.builders_studies import add_sessions, run_rules
from tests.routes import EXPERT, OWNER, Route
from workspace.jobs.foreground import run_in_foreground


def routes(team):
    project = team.project
    add_sessions(project, 1)
    rounds = [add_round(project, "for detectors", both("chat-0", 1))]
    run_in_foreground(start_release(project=project, actor=None, rounds=rounds, in_foreground=True))
    release = releases(project).latest("pk")
    run = [run_rules(project).pk]
    model = [project.trained_models.create(name="m", release=release, content="{}", trained_at=timezone.now()).pk]
    scored = Evaluation(project=project, release=release, split="all")
    evaluate_predictions(evaluation=scored, content=b"conversation_id,turn,smell\nchat-0,1,__none__\n", name="p.csv")
    evaluation = [scored.pk]
    read, write = {"GET": EXPERT}, {"POST": EXPERT}
    owner = {"GET": OWNER, "POST": OWNER}
    codebook, code = to_document(codebook_of(release.version)), "repetitive_response"
    version = project.evaluations.create(release=release, detector="llm", model="m", tuning_number=1, codebook=codebook)
    version.profile = scored.profile
    version.save()
    turn = project.conversations.get(key="chat-0").turns.first()
    mistake = [version.mistakes.create(turn=turn, code=code, kind="miss", is_headline=True).pk]
    project.decks.create(name="for looks").iterations.create(number=1)
    look = [ask_to_look(actor=team.expert, description="It apologises.", size=1).pk]
    return [
        Route("tuning", read),
        Route("api:tuning", read | {"POST": OWNER}),
        Route("tuning-create", owner),
        *(Route(f"{prefix}tuning-remedy", write, mistake) for prefix in ("", "api:")),
        Route("tuning-rule", read | write, [version.pk, code]),
        Route("api:tuning-rule", read | {"PUT": EXPERT}, [version.pk, code]),
        Route("tuning-wording", owner, [version.pk, code]),
        Route("api:tuning-wording", {"POST": OWNER}, [version.pk, code]),
        Route("look-create", read | write),
        Route("api:look-create", write),
        Route("look", read | write, look),
        Route("look-approve", owner, look),
        Route("api:look-approve", {"POST": OWNER}, look),
        *(Route(f"api:look-{name}", write, look) for name in ("cards", "code")),
        *(Route(name, read) for name in ("detector-list", "prevalence", "api:prevalence")),
        *(Route(name, read) for name in ("crosstab", "crosstab-cell", "prevalence-cell")),
        *(Route(f"api:{name}", read) for name in ("crosstab", "crosstab-cell", "prevalence-cell")),
        *(Route(f"{name}-create", read | write) for name in ("detector-run", "trained-model", "evaluation")),
        *(Route(f"evaluation-create-{kind}", read | write) for kind in ("folds", "file")),
        *(Route(f"{name}-create-llm", {"GET": OWNER, "POST": OWNER}) for name in ("detector-run", "evaluation")),
        *(Route(f"api:{name}-list", read | write) for name in ("detector-run", "trained-model", "evaluation")),
        *(Route(f"api:{name}-plan", {"POST": OWNER}) for name in ("detector-run", "evaluation")),
        Route("api:evaluation-predictions", write),
        Route("detector-run-replies", {"GET": OWNER}, run),
        Route("evaluation-file", read, [*evaluation, "csv"]),
        *(Route(f"detector-run-{name}", read | write, run) for name in ("sample", "suggest")),
        *(Route(f"api:detector-run-{name}", write, run) for name in ("sample", "suggest")),
        *(
            Route(prefix + name, read, args)
            for prefix in ("", "api:")
            for name, args in [
                ("detector-run-findings", run),
                ("trained-model-file", model),
                ("evaluation-errors", evaluation),
                ("evaluation-compare", evaluation * 2),
            ]
        ),
        *(
            route
            for name, args in [("detector-run", run), ("trained-model", model), ("evaluation", evaluation)]
            for route in [
                Route(name, read, args),
                Route(f"{name}-delete", write, args),
                Route(f"api:{name}", read | {"DELETE": EXPERT}, args),
            ]
        ),
    ]
