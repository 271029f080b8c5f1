from django.db.models import QuerySet
from rest_framework import serializers
from rest_framework.generics import ListAPIView

from workspace.models import Event
from workspace.web.rest import ProjectApi


class EventSerializer(serializers.ModelSerializer):
    actor = serializers.CharField(source="actor.name", allow_null=True, help_text="Null for a command.")

    class Meta:
        model = Event
        fields = ["id", "actor", "action", "summary", "created_at"]


class EventList(ProjectApi, ListAPIView):
    """The audit trail, oldest first."""

    serializer_class = EventSerializer

    def get_queryset(self) -> QuerySet[Event]:
        return self.project.events.select_related("actor")
