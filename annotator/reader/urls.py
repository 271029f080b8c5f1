from django.urls import path

from annotator.reader import api as rest
from annotator.reader import views

pages = [path("rounds/<int:pk>/read/", views.reader, name="reader")]

api = [
    path("rounds/<int:pk>/next/", rest.NextAssignment.as_view(), name="round-next"),
    path("rounds/<int:pk>/assignments/", rest.OwnAssignmentList.as_view(), name="assignment-list"),
    path("assignments/<int:pk>/", rest.AssignmentDetail.as_view(), name="assignment"),
    path("assignments/<int:pk>/draft/", rest.AssignmentDraft.as_view(), name="assignment-draft"),
    path("assignments/<int:pk>/submit/", rest.AssignmentSubmit.as_view(), name="assignment-submit"),
    path("assignments/<int:pk>/skip/", rest.AssignmentSkip.as_view(), name="assignment-skip"),
    path("assignments/<int:pk>/turns/<int:number>/", rest.AssignmentTurn.as_view(), name="assignment-turn"),
    path("assignments/<int:pk>/diff/", rest.AssignmentDiff.as_view(), name="assignment-diff"),
    path("assignments/<int:pk>/files/", rest.AssignmentFiles.as_view(), name="assignment-files"),
]
