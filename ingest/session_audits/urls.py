from django.urls import path

from ingest.session_audits import api as rest
from ingest.session_audits import views

pages = [
    path("sessions/audits/", views.audit_list, name="session-audit-list"),
    path("sessions/audits/<int:pk>/", views.audit_detail, name="session-audit"),
    path("sessions/audits/<int:pk>/check/", views.audit_continue, name="session-audit-continue"),
    path("sessions/audits/<int:pk>/check/<int:position>/", views.audit_item, name="session-audit-item"),
]

api = [
    path("session-audits/", rest.AuditList.as_view(), name="session-audit-list"),
    path("session-audits/<int:pk>/results/", rest.AuditResults.as_view(), name="session-audit-results"),
    path("session-audits/<int:pk>/mine/", rest.AuditProgress.as_view(), name="session-audit-progress"),
    path("session-audits/<int:pk>/items/<int:position>/", rest.AuditItem.as_view(), name="session-audit-item"),
]
