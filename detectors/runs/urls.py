from django.urls import path

from detectors.runs import api as rest
from detectors.runs import views

pages = [
    path("detectors/", views.detector_list, name="detector-list"),
    path("detectors/runs/new/", views.run_create, name="detector-run-create"),
    path("detectors/runs/new/llm/", views.run_create_llm, name="detector-run-create-llm"),
    path("detectors/runs/<int:pk>/", views.run_detail, name="detector-run"),
    path("detectors/runs/<int:pk>/findings.csv", views.run_findings_file, name="detector-run-findings"),
    path("detectors/runs/<int:pk>/replies.jsonl", views.run_replies_file, name="detector-run-replies"),
    path("detectors/runs/<int:pk>/delete/", views.run_delete, name="detector-run-delete"),
    path("detectors/runs/<int:pk>/sample/", views.run_sample, name="detector-run-sample"),
    path("detectors/runs/<int:pk>/suggest/", views.run_suggest, name="detector-run-suggest"),
]

api = [
    path("detector-runs/", rest.RunList.as_view(), name="detector-run-list"),
    path("detector-runs/plan/", rest.RunPlan.as_view(), name="detector-run-plan"),
    path("detector-runs/<int:pk>/", rest.RunDetail.as_view(), name="detector-run"),
    path("detector-runs/<int:pk>/findings/", rest.RunFindings.as_view(), name="detector-run-findings"),
    path("detector-runs/<int:pk>/sample/", rest.RunSample.as_view(), name="detector-run-sample"),
    path("detector-runs/<int:pk>/suggest/", rest.RunSuggest.as_view(), name="detector-run-suggest"),
]
