from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from corpus.releases.queries import visible_releases
from detectors.evaluations.api import EvaluationSerializer, MistakeSerializer
from detectors.models import Evaluation
from detectors.tuning import actions, queries, wording
from detectors.tuning.views import version_and_code
from workspace.endpoints.api import CapSerializer
from workspace.endpoints.forms import cap_from
from workspace.jobs.api import JobSerializer
from workspace.models import Role
from workspace.web.ids import chosen, id_field
from workspace.web.rest import ProjectApi


class NewTuningVersionSerializer(CapSerializer):
    release = id_field()
    model = serializers.CharField(max_length=200)
    live = serializers.BooleanField(default=False)
    checks = serializers.BooleanField(default=False)


class RemedySerializer(serializers.Serializer):
    remedy = serializers.ChoiceField(list(actions.REMEDIES))
    why = serializers.CharField(default="", allow_blank=True, max_length=2000)


class TunedRuleSerializer(serializers.Serializer):
    definition = serializers.CharField(max_length=10_000, allow_blank=True)
    use_when = serializers.CharField(max_length=10_000, allow_blank=True)
    avoid_when = serializers.CharField(max_length=10_000, allow_blank=True)
    seen = serializers.CharField(default="", help_text="As it was read, so that a newer rule is not overwritten.")
    drafted = serializers.DictField(read_only=True, allow_null=True, help_text="A model's draft of a new rule.")


class Tuning(ProjectApi):
    read_role, write_role = Role.EXPERT, Role.OWNER
    serializer_class = EvaluationSerializer

    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request) -> Response:
        """Each code's F1 and kappa in the last versions of the judge, all on the same sessions."""
        versions = queries.recent_versions(self.member)
        return Response(queries.progress(versions) if versions else {"versions": [], "sessions": 0, "codes": []})

    @extend_schema(request=NewTuningVersionSerializer, responses={202: EvaluationSerializer})
    def post(self, request: Request) -> Response:
        """Scores the next version on the validation split, as a job. Its errors are those of any evaluation."""
        data = self.parse(NewTuningVersionSerializer)
        release = chosen(visible_releases(self.member), data["release"], "release")
        settings = {name: data[name] for name in ("model", "live", "checks")}
        evaluation = Evaluation(project=self.project, release=release, **settings)
        version = actions.start_version(actor=self.member, evaluation=evaluation, cap=cap_from(data))
        return self.show(version, status.HTTP_202_ACCEPTED)


class Remedy(ProjectApi):
    write_role = Role.EXPERT
    serializer_class = MistakeSerializer

    @extend_schema(request=RemedySerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Makes a disagreement an example in the taxonomy's draft, or sends its label back to adjudication."""
        mistake, data = get_object_or_404(queries.disagreements(self.member), pk=pk), self.parse(RemedySerializer)
        actions.REMEDIES[data["remedy"]](actor=self.member, mistake=mistake, why=data["why"])
        return self.show(mistake)


class TunedRule(ProjectApi):
    read_role = write_role = Role.EXPERT
    serializer_class = TunedRuleSerializer

    def get(self, request: Request, pk: int, key: str) -> Response:
        """The rule that the next version would have."""
        version, code = version_and_code(self.member, pk, key)
        return self.show(
            queries.rule_of(code) | {"seen": queries.rule_stamp(code), "drafted": version.wordings.get(key)}
        )

    def put(self, request: Request, pk: int, key: str) -> Response:
        """Saves the rule in the taxonomy's draft."""
        version, _ = version_and_code(self.member, pk, key)
        actions.mend_rule(actor=self.member, version=version, key=key, **self.parse(TunedRuleSerializer))
        return self.get(request, pk, key)


class DraftWording(ProjectApi):
    write_role = Role.OWNER
    serializer_class = JobSerializer

    @extend_schema(request=CapSerializer, responses={202: JobSerializer})
    def post(self, request: Request, pk: int, key: str) -> Response:
        """Has the judge draft a new rule from its errors, as a job."""
        (version, _), cap = version_and_code(self.member, pk, key), cap_from(self.parse(CapSerializer))
        job = wording.start_wording(actor=self.member, version=version, key=key, cap=cap)
        return self.show(job, status.HTTP_202_ACCEPTED)
