from rest_framework import serializers
from rest_framework.generics import RetrieveDestroyAPIView

from workspace.models import User
from workspace.people import actions
from workspace.web.rest import Api


class AccountSerializer(serializers.ModelSerializer):
    class Meta:
        model = User
        fields = ["username", "is_site_owner", "created_at"]


class Account(Api, RetrieveDestroyAPIView):
    """Your own account. Deleting it keeps your labels and sorts."""

    serializer_class = AccountSerializer

    def get_object(self) -> User:
        return self.request.user

    def perform_destroy(self, instance: User) -> None:
        actions.delete_account(user=instance)
