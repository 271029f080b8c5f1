from django.db.models import Count, Q, QuerySet

from simulation.models import Outcome, Run
from simulation.runs.planning import Case
from simulation.runs.settings import Settings
from simulation.tasks.reading import TaskSet
from workspace.models import Job, Member, Project


def runs(project: Project) -> QuerySet[Run]:
    return Run.objects.filter(project=project).select_related("task_file", "project")


def counted_runs(project: Project) -> QuerySet[Run]:
    states = {state: Count("outcomes", filter=Q(outcomes__state=state)) for state in Outcome.State.values}
    return Run.objects.filter(project=project).prefetch_related("task_file").annotate(done=Count("outcomes"), **states)


def outcomes_of(run: Run) -> QuerySet[Outcome]:
    """For totals. One outcome is shown through `visible_outcomes`."""
    return run.outcomes.select_related("task").defer("steps", "task__content").order_by("task_id", "level")


def hidden_outcomes(member: Member) -> QuerySet[Outcome]:
    """Those in an audit that the member has still to finish, whose arm and verdicts they must not see."""
    return Outcome.objects.filter(
        audited__audit__auditors__member=member, audited__audit__auditors__finished_at__isnull=True
    )


def visible_outcomes(member: Member) -> QuerySet[Outcome]:
    mine = Outcome.objects.filter(run__project=member.project).exclude(pk__in=hidden_outcomes(member))
    return mine.select_related("task", "run").defer("task__content")


def open_cases(run: Run, found: TaskSet) -> list[Case]:
    scored = set(run.outcomes.exclude(state=Outcome.State.UNSCORED).values_list("task__key", "level"))
    cases = Settings.of(run.settings).cases(list(found.tasks.values()))
    return [(task, level) for task, level in cases if (task.id, level) not in scored]


def latest_job(run: Run) -> Job | None:
    return run.jobs.order_by("pk").last()
