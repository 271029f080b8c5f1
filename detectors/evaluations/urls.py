from django.urls import path

from detectors.evaluations import api as rest
from detectors.evaluations import views

pages = [
    path("detectors/evaluations/new/", views.evaluation_create, {"tab": "local"}, name="evaluation-create"),
    path("detectors/evaluations/new/folds/", views.evaluation_create, {"tab": "folds"}, name="evaluation-create-folds"),
    path("detectors/evaluations/new/llm/", views.evaluation_create_llm, name="evaluation-create-llm"),
    path("detectors/evaluations/new/file/", views.evaluation_create_file, name="evaluation-create-file"),
    path("detectors/evaluations/<int:pk>/", views.evaluation_detail, name="evaluation"),
    path("detectors/evaluations/<int:pk>/file.<slug:extension>", views.evaluation_file, name="evaluation-file"),
    path("detectors/evaluations/<int:pk>/errors/", views.evaluation_errors, name="evaluation-errors"),
    path("detectors/evaluations/<int:pk>/against/<int:other>/", views.evaluation_compare, name="evaluation-compare"),
    path("detectors/evaluations/<int:pk>/delete/", views.evaluation_delete, name="evaluation-delete"),
]

api = [
    path("evaluations/", rest.EvaluationList.as_view(), name="evaluation-list"),
    path("evaluations/plan/", rest.EvaluationPlan.as_view(), name="evaluation-plan"),
    path("evaluations/predictions/", rest.EvaluationOfFile.as_view(), name="evaluation-predictions"),
    path("evaluations/<int:pk>/", rest.EvaluationDetail.as_view(), name="evaluation"),
    path("evaluations/<int:pk>/errors/", rest.EvaluationErrors.as_view(), name="evaluation-errors"),
    path("evaluations/<int:pk>/against/<int:other>/", rest.EvaluationComparison.as_view(), name="evaluation-compare"),
]
