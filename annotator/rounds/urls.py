from django.urls import path

from annotator.rounds import api as rest
from annotator.rounds import create_views, views

pages = [
    path("rounds/", views.round_list, name="round-list"),
    path("rounds/new/", create_views.round_create, name="round-create"),
    path("rounds/<int:pk>/", views.round_detail, name="round"),
    path("rounds/<int:pk>/edit/", views.round_edit, name="round-edit"),
    path("rounds/<int:pk>/close/", views.round_close, name="round-close"),
    path("rounds/<int:pk>/delete/", views.round_delete, name="round-delete"),
    path("rounds/<int:pk>/join/", views.round_join, name="round-join"),
    path("rounds/<int:pk>/finish/", views.round_finish, name="round-finish"),
    path("rounds/<int:pk>/even-out/", views.round_even_out, name="round-even-out"),
    path("rounds/<int:pk>/raters/", views.rater_add, name="round-rater-add"),
    path("rounds/<int:pk>/raters/<int:rater>/remove/", views.rater_remove, name="round-rater-remove"),
    path("rounds/<int:pk>/sessions/", views.round_sessions, name="round-sessions"),
    path("rounds/<int:pk>/sessions/<int:item>/exclude/", views.session_exclude, name="round-session-exclude"),
    path("rounds/<int:pk>/sessions/<int:item>/restore/", views.session_restore, name="round-session-restore"),
    path("rounds/<int:pk>/notes/", views.notes, name="round-notes"),
]

api = [
    path("rounds/", rest.RoundList.as_view(), name="round-list"),
    path("rounds/calibrations/", rest.CalibrationCreate.as_view(), name="calibration-create"),
    path("rounds/<int:pk>/", rest.RoundDetail.as_view(), name="round"),
    path("rounds/<int:pk>/close/", rest.RoundClose.as_view(), name="round-close"),
    path("rounds/<int:pk>/join/", rest.RoundJoin.as_view(), name="round-join"),
    path("rounds/<int:pk>/finish/", rest.RoundFinish.as_view(), name="round-finish"),
    path("rounds/<int:pk>/even-out/", rest.RoundEvenOut.as_view(), name="round-even-out"),
    path("rounds/<int:pk>/raters/", rest.RoundRaters.as_view(), name="round-raters"),
    path("rounds/<int:pk>/raters/<int:rater>/", rest.RoundRaterRemove.as_view(), name="round-rater"),
    path("rounds/<int:pk>/scores/", rest.CalibrationScores.as_view(), name="calibration-scores"),
    path("rounds/<int:pk>/sessions/", rest.RoundSessions.as_view(), name="round-sessions"),
    path("rounds/<int:pk>/sessions/<int:item>/exclusion/", rest.SessionExclusion.as_view(), name="round-exclusion"),
    path("rounds/<int:pk>/notes/", rest.RoundNotes.as_view(), name="round-notes"),
    path("rounds/<int:pk>/cards/", rest.RoundCards.as_view(), name="round-cards"),
]
