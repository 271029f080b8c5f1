from ingest.models import Source
from simulation.audits.actions import create_audit
from simulation.models import Outcome, Run
from simulation.runs.settings import Settings
from simulation.tasks.actions import store_tasks
from simulation.tasks.formats import task_from
from simulation.tasks.reading import TaskSet
from tests.annotator.builders_rounds import make_sessions
from tests.routes import ANNOTATOR, EXPERT, OWNER, Route
from tests.simulation.builders_tasks import wildbench


def routes(team):
    project = team.project
    file = store_tasks(project=project, actor=None, found=TaskSet("tasks", {"1": task_from(wildbench(1))}))
    run = Run.objects.create(
        project=project,
        task_file=file,
        source=Source.objects.create(project=project, name="transcripts", is_simulated=True),
        track="feedback",
        model="m",
        ince=False,
        settings=Settings("feedback").as_json(),
        provenance={"models": []},
        planned=1,
    )
    outcome = Outcome.objects.create(
        run=run,
        task=file.tasks.get(),
        session=make_sessions(project, 1)[0],
        state="solved",
        given_turns=0,
        turns=1,
        tokens={},
        steps=[{"verdict": {"met": [True, True], "success": True}}],
    )
    audit = create_audit(actor=team.owner, name="Check", runs=[run], auditors=[team.annotator], size=1, seed=1)
    read, read_and_write, own = {"GET": EXPERT}, {"GET": EXPERT, "POST": OWNER}, {"only": team.annotator}
    return [
        Route("simulation-list", read),
        Route("simulation-create", {"GET": OWNER, "POST": OWNER}),
        Route("simulation", read, [run.pk]),
        Route("simulation-continue", {"GET": OWNER, "POST": OWNER}, [run.pk]),
        Route("simulation-file", read, [run.pk, "outcomes.csv"]),
        Route("simulation-transcript", read, [outcome.pk]),
        Route("simulation-comparison", read),
        Route("task-file-list", read_and_write),
        Route("task-file-delete", {"POST": OWNER}, [file.pk]),
        Route("judge-audit-list", {"GET": EXPERT, "POST": EXPERT}),
        Route("judge-audit", read, [audit.pk]),
        Route("judge-audit-delete", {"POST": EXPERT}, [audit.pk]),
        Route("judge-audit-item", {"GET": ANNOTATOR, "POST": ANNOTATOR}, [audit.pk, 1], **own),
        Route("judge-audit-finish", {"GET": ANNOTATOR, "POST": ANNOTATOR}, [audit.pk], **own),
        Route("judge-audit-continue", {"GET": ANNOTATOR, "POST": ANNOTATOR}, [audit.pk], **own),
        Route("api:simulation-list", read_and_write),
        Route("api:simulation-plan", {"POST": OWNER}),
        Route("api:simulation", read, [run.pk]),
        Route("api:simulation-report", read, [run.pk]),
        Route("api:simulation-continue", {"POST": OWNER}, [run.pk]),
        Route("api:simulation-outcomes", read, [run.pk]),
        Route("api:simulation-file", read, [run.pk, "outcomes.csv"]),
        Route("api:simulation-comparison", read),
        Route("api:task-file-list", read_and_write),
        Route("api:task-file", {"GET": EXPERT, "DELETE": OWNER}, [file.pk]),
        Route("api:judge-audit-list", {"GET": EXPERT, "POST": EXPERT}),
        Route("api:judge-audit", {"GET": EXPERT, "DELETE": EXPERT}, [audit.pk]),
        Route("api:judge-audit-results", read, [audit.pk]),
        Route("api:judge-audit-item", {"GET": ANNOTATOR, "PUT": ANNOTATOR}, [audit.pk, 1], **own),
        Route("api:judge-audit-finish", {"POST": ANNOTATOR}, [audit.pk], **own),
    ]
