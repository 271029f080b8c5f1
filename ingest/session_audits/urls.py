from django.urls import path

from ingest.audits.views import audit_pages
from ingest.session_audits import api as rest
from ingest.session_audits import views
from ingest.session_audits.queries import SESSION_AUDITS

pages = [
    path("sessions/audits/", views.audit_list, name="session-audit-list"),
    path("sessions/audits/<int:pk>/", views.audit_detail, name="session-audit"),
    *audit_pages(SESSION_AUDITS, "sessions/audits/<int:pk>/"),
    path("sessions/audits/<int:pk>/check/<int:position>/", views.audit_item, name="session-audit-item"),
]

api = [
    path("session-audits/", rest.AuditList.as_view(), name="session-audit-list"),
    path("session-audits/<int:pk>/", rest.SessionAuditDetail.as_view(), name="session-audit"),
    path("session-audits/<int:pk>/results/", rest.AuditResults.as_view(), name="session-audit-results"),
    path("session-audits/<int:pk>/mine/", rest.AuditProgress.as_view(), name="session-audit-progress"),
    path("session-audits/<int:pk>/items/<int:position>/", rest.AuditItem.as_view(), name="session-audit-item"),
]
