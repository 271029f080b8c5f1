from django.urls import path

from annotator.agreement import api as rest
from annotator.agreement import views

pages = [
    path("agreement/", views.report, name="agreement"),
    path("agreement/rounds/<int:pk>/", views.report, name="round-agreement"),
    path("agreement/turns/", views.turns_behind, name="agreement-turns"),
    path("agreement/files/<str:name>", views.report_file, name="agreement-file"),
    path("agreement/tables/", views.tables_report, name="agreement-tables"),
]

api = [
    path("agreement/", rest.RoundsReport.as_view(), name="agreement"),
    path("agreement/turns/", rest.TurnsBehind.as_view(), name="agreement-turns"),
    path("agreement/files/<str:name>", rest.ReportFile.as_view(), name="agreement-file"),
    path("agreement/tables/", rest.TablesReport.as_view(), name="agreement-tables"),
]
