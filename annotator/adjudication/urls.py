from django.urls import path

from annotator.adjudication import api as rest
from annotator.adjudication import turn_views, views

TURN = "adjudication/sessions/<int:pk>/turns/<int:number>/"


pages = [
    path("adjudication/", views.round_list, name="adjudication-list"),
    path("adjudication/<int:pk>/", views.round_queue, name="adjudication"),
    path("adjudication/<int:pk>/open/", views.open_round, name="adjudication-open"),
    path("adjudication/<int:pk>/majority/", views.majority, name="adjudication-majority"),
    path(TURN, turn_views.turn, name="adjudication-turn"),
    path(f"{TURN}text/", turn_views.turn_text, name="adjudication-text"),
    path(f"{TURN}step/", turn_views.step, name="adjudication-step"),
    path(f"{TURN}verdict/<int:verdict>/withdraw/", turn_views.withdraw, name="verdict-withdraw"),
    path(f"{TURN}comments/", turn_views.comment, name="adjudication-comment"),
    path(f"{TURN}example/", turn_views.example, name="verdict-example"),
]

api = [
    path("adjudication/<int:pk>/", rest.RoundAdjudication.as_view(), name="adjudication"),
    path("adjudication/<int:pk>/majority/", rest.Majority.as_view(), name="adjudication-majority"),
    path("adjudication/<int:pk>/turns/", rest.Queue.as_view(), name="adjudication-queue"),
    path(TURN, rest.DiscussedTurn.as_view(), name="adjudication-turn"),
    path(f"{TURN}verdict/", rest.GiveVerdict.as_view(), name="verdict"),
    path(f"{TURN}verdict/<int:verdict>/", rest.WithdrawVerdict.as_view(), name="verdict-withdraw"),
    path(f"{TURN}comments/", rest.Comments.as_view(), name="adjudication-comment"),
    path(f"{TURN}example/", rest.Example.as_view(), name="verdict-example"),
]
