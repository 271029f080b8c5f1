from django.utils import timezone

from corpus.releases.actions import start_release
from corpus.releases.queries import releases
from detectors.evaluations.actions import evaluate_predictions
from detectors.models import Evaluation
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
    return [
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
