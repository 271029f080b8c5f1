from django.urls import path

from detectors.looks import api as rest
from detectors.looks import views

pages = [
    path("detectors/looks/new/", views.look_create, name="look-create"),
    path("detectors/looks/<int:pk>/", views.look_detail, name="look"),
    path("detectors/looks/<int:pk>/approve/", views.look_approve, name="look-approve"),
]
api = [
    path("looks/", rest.NewLook.as_view(), name="look-create"),
    path("looks/<int:pk>/approve/", rest.LookApproval.as_view(), name="look-approve"),
    path("looks/<int:pk>/cards/", rest.LookCards.as_view(), name="look-cards"),
    path("looks/<int:pk>/code/", rest.LookCode.as_view(), name="look-code"),
]
