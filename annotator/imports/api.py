from drf_spectacular.utils import extend_schema
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.imports.actions import import_labels, target_codebook
from annotator.imports.serializers import LabelImportSerializer, LabelUploadSerializer
from annotator.imports.translation import read_label_map
from workspace.models import Member
from workspace.web.ids import chosen
from workspace.web.rest import ProjectApi


class LabelImportApi(ProjectApi):
    parser_classes = [MultiPartParser]
    serializer_class = LabelImportSerializer

    @extend_schema(request=LabelUploadSerializer)
    def post(self, request: Request) -> Response:
        """Imports a table of labels as a submitted round. Sending it again stores nothing twice."""
        data = self.parse(LabelUploadSerializer)
        book, table = target_codebook(self.project, data["round"]), data.get("map")
        done = import_labels(
            project=self.project,
            actor=self.member,
            source=data["file"],
            round_name=data["round"],
            kind=Member.Kind(data["kind"]),
            instructions=data["instructions"],
            mapping=data.get("columns"),
            codes=data["codes"],
            ids_of=chosen(self.project.sources, data.get("source"), "source"),
            label_map=table and read_label_map(table.read(), table.name, book),
            **{name: data[name] for name in ("annotator", "source_turns", "blank", "preview")},
        )
        return self.show(done)
