from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.generics import DestroyAPIView, ListAPIView, RetrieveDestroyAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from workspace.models import AccessLink, Member, Role
from workspace.people import links
from workspace.projects import actions
from workspace.projects.queries import people
from workspace.web.rest import ProjectApi


class MemberLanguagesSerializer(serializers.Serializer):
    languages = serializers.ListField(child=serializers.CharField(max_length=50), max_length=50)


class MemberSerializer(MemberLanguagesSerializer):
    id = serializers.IntegerField(read_only=True)
    name = serializers.CharField(read_only=True)
    kind = serializers.ChoiceField(Member.Kind.choices, read_only=True)
    role = serializers.ChoiceField(Role.choices)
    is_active = serializers.BooleanField(read_only=True)


class InvitationSerializer(serializers.Serializer):
    id = serializers.IntegerField(read_only=True)
    role = serializers.ChoiceField(Role.choices)
    note = serializers.CharField(max_length=100, allow_blank=True, default="")
    expires_at = serializers.DateTimeField(read_only=True)


class OneTimeLinkSerializer(serializers.Serializer):
    url = serializers.CharField(help_text="Works once, and is shown only this once.")


def _link_response(request: Request, path: str) -> Response:
    return Response({"url": request.build_absolute_uri(path)}, status=status.HTTP_201_CREATED)


class MemberList(ProjectApi, ListAPIView):
    """Everyone whose work the project holds, with or without an account."""

    read_role = Role.EXPERT
    serializer_class = MemberSerializer

    def get_queryset(self) -> QuerySet[Member]:
        return self.project.members.all()


class MemberDetail(ProjectApi, RetrieveDestroyAPIView):
    """A member with an account. Removing them keeps their work."""

    serializer_class = MemberSerializer

    def get_queryset(self) -> QuerySet[Member]:
        return people(self.project)

    def put(self, request: Request, pk: int) -> Response:
        person = self.get_object()
        actions.update_member(actor=self.member, member=person, **self.parse(MemberSerializer))
        return self.show(person)

    def perform_destroy(self, instance: Member) -> None:
        actions.remove_member(actor=self.member, member=instance)


class MemberReset(ProjectApi):
    @extend_schema(request=None, responses={201: OneTimeLinkSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Makes a link with which the member sets a new password."""
        person = get_object_or_404(people(self.project), pk=pk)
        return _link_response(request, links.issue_reset_link(actor=self.member, member=person))


class Membership(ProjectApi):
    """Your own role and languages."""

    read_role = write_role = Role.ANNOTATOR
    serializer_class = MemberSerializer

    def get(self, request: Request) -> Response:
        return self.show(self.member)

    @extend_schema(request=MemberLanguagesSerializer)
    def put(self, request: Request) -> Response:
        actions.set_languages(member=self.member, **self.parse(MemberLanguagesSerializer))
        return self.show(self.member)


class InvitationApi(ProjectApi):
    serializer_class = InvitationSerializer

    def get_queryset(self) -> QuerySet[AccessLink]:
        return links.invitations(self.project)


class InvitationList(InvitationApi, ListAPIView):
    """The invitations that nobody has used yet."""

    @extend_schema(responses={201: OneTimeLinkSerializer})
    def post(self, request: Request) -> Response:
        return _link_response(request, links.invite(actor=self.member, **self.parse(InvitationSerializer)))


class InvitationDetail(InvitationApi, DestroyAPIView):
    def perform_destroy(self, instance: AccessLink) -> None:
        links.revoke_invitation(actor=self.member, invitation=instance)
