from django.urls import path

from simulation.runs import api as rest
from simulation.runs import views

pages = [
    path("simulations/", views.run_list, name="simulation-list"),
    path("simulations/new/", views.run_create, name="simulation-create"),
    path("simulations/<int:pk>/", views.run_detail, name="simulation"),
    path("simulations/<int:pk>/continue/", views.run_continue, name="simulation-continue"),
    path("simulations/<int:pk>/files/<str:name>", views.run_download, name="simulation-file"),
    path("simulations/transcripts/<int:pk>/", views.transcript, name="simulation-transcript"),
]

api = [
    path("simulations/", rest.SimulationList.as_view(), name="simulation-list"),
    path("simulations/plan/", rest.SimulationPlan.as_view(), name="simulation-plan"),
    path("simulations/<int:pk>/", rest.SimulationDetail.as_view(), name="simulation"),
    path("simulations/<int:pk>/report/", rest.SimulationReport.as_view(), name="simulation-report"),
    path("simulations/<int:pk>/continue/", rest.SimulationContinue.as_view(), name="simulation-continue"),
    path("simulations/<int:pk>/outcomes/", rest.SimulationOutcomes.as_view(), name="simulation-outcomes"),
    path("simulations/<int:pk>/files/<str:name>", rest.SimulationFile.as_view(), name="simulation-file"),
]
