from django.db.models import Count, QuerySet

from simulation.models import TaskFile
from simulation.tasks.reading import STARTER, TaskSet, read_tasks
from simulation.tasks.task import Task
from smellsort.errors import InputError
from workspace.models import Project


def task_files(project: Project) -> QuerySet[TaskFile]:
    return TaskFile.objects.filter(project=project).annotate(task_count=Count("tasks")).order_by("pk")


def tasks_in(file: TaskFile) -> TaskSet:
    tasks = {key: Task.from_json(content) for key, content in file.tasks.values_list("key", "content")}
    return TaskSet(file.name, tasks, is_starter=file.is_starter)


def chosen_tasks(project: Project, choice: str) -> TaskSet:
    """`choice` is `starter`, or the id of one of the project's task files."""
    if choice == STARTER:
        return read_tasks(STARTER)
    if choice.isdecimal() and (file := TaskFile.objects.filter(project=project, pk=int(choice)).first()):
        return tasks_in(file)
    raise InputError("This project has no such tasks. Choose `starter`, or upload a task file.")
