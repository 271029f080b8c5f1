from django.urls import path

from ingest.audits.views import audit_pages
from simulation.audits import api as rest
from simulation.audits import views
from simulation.audits.queries import JUDGE_AUDITS

pages = [
    path("simulations/audits/", views.audit_list, name="judge-audit-list"),
    path("simulations/audits/<int:pk>/", views.audit_detail, name="judge-audit"),
    *audit_pages(JUDGE_AUDITS, "simulations/audits/<int:pk>/"),
    path("simulations/audits/<int:pk>/items/<int:position>/", views.audit_item, name="judge-audit-item"),
]

api = [
    path("judge-audits/", rest.JudgeAuditList.as_view(), name="judge-audit-list"),
    path("judge-audits/<int:pk>/", rest.JudgeAuditDetail.as_view(), name="judge-audit"),
    path("judge-audits/<int:pk>/results/", rest.JudgeAuditResults.as_view(), name="judge-audit-results"),
    path("judge-audits/<int:pk>/items/<int:position>/", rest.JudgeAuditItem.as_view(), name="judge-audit-item"),
    path("judge-audits/<int:pk>/finish/", rest.JudgeAuditFinish.as_view(), name="judge-audit-finish"),
]
