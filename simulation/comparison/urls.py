from django.urls import path

from simulation.comparison import api as rest
from simulation.comparison import views

pages = [path("simulations/compare/", views.compare_runs, name="simulation-comparison")]

api = [path("simulations/compare/", rest.SimulationComparison.as_view(), name="simulation-comparison")]
