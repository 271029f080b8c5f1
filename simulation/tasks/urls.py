from django.urls import path

from simulation.tasks import api as rest
from simulation.tasks import views

pages = [
    path("simulations/tasks/", views.task_file_list, name="task-file-list"),
    path("simulations/tasks/<int:pk>/delete/", views.task_file_delete, name="task-file-delete"),
]

api = [
    path("task-files/", rest.TaskFileList.as_view(), name="task-file-list"),
    path("task-files/<int:pk>/", rest.TaskFileDetail.as_view(), name="task-file"),
]
