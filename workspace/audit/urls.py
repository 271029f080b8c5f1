from django.urls import path

from workspace.audit import api as rest
from workspace.audit import views
from workspace.models import Role
from workspace.web.navigation import NavItem, Section

nav = [NavItem(Section.PROJECT, 30, "Audit trail", "event-list", Role.OWNER)]

pages = [path("events/", views.event_list, name="event-list")]

api = [path("events/", rest.EventList.as_view(), name="event-list")]
