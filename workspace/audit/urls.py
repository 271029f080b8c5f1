from django.urls import path

from workspace.audit import api as rest
from workspace.audit import views

pages = [path("events/", views.event_list, name="event-list")]

api = [path("events/", rest.EventList.as_view(), name="event-list")]
