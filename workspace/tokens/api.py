from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.generics import DestroyAPIView, ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from workspace.models import ApiToken
from workspace.tokens.actions import create_token
from workspace.web.rest import Api


class TokenSerializer(serializers.ModelSerializer):
    class Meta:
        model = ApiToken
        fields = ["id", "name", "created_at"]


class NewTokenSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    secret = serializers.CharField(help_text="Shown only this once.")


class TokenApi(Api):
    serializer_class = TokenSerializer

    def get_queryset(self) -> QuerySet[ApiToken]:
        return self.request.user.api_tokens.all()


class TokenList(TokenApi, ListAPIView):
    """Your API tokens."""

    @extend_schema(responses={201: NewTokenSerializer})
    def post(self, request: Request) -> Response:
        token, secret = create_token(user=request.user, **self.parse(TokenSerializer))
        return Response({"id": token.pk, "secret": secret}, status=status.HTTP_201_CREATED)


class TokenDetail(TokenApi, DestroyAPIView):
    """Revokes one of your tokens."""
