"""A marker in every text that a person can fill shows what the public edition lets out."""

import re

from django.apps import apps
from django.db import models

from annotator.models import Round, RoundSession
from ingest.models import Sample, Source
from smellsort_site.demo.study import add_demo
from tests.corpus.builders_releases import Exported
from tests.team import make_user

# Chats' ids, models and languages, the codebook, the rounds' and samples' names, and what models were told.
LISTED = {
    *("Conversation_key", "Conversation_model", "Conversation_language", "Session_key", "Source_format"),
    *("Round_name", "Round_instructions", "Sample_name", "Sample_formula", "Member_name"),
    *("TaxonomyVersion_name", "TaxonomyVersion_guidance", "Split_model", "CodeExample_text", "CodeExample_why"),
    *(f"Code_{name}" for name in ("name", "definition", "use_when", "avoid_when")),
}
# The program fills these, and reads them back.
MACHINERY = re.compile(r"(.*_)?key|.*hash|quote_side|side|stratify_by|slug|kind|.*_json")


def plant_markers():
    for model in apps.get_models():
        if model._meta.app_label in ("workspace", "ingest", "taxonomy", "annotator", "detectors"):
            for field in model._meta.concrete_fields:
                is_text = isinstance(field, models.CharField | models.TextField) and not field.choices
                if is_text and not MACHINERY.fullmatch(field.name) and field.name != "excluded_reason":
                    for pk in model.objects.values_list("pk", flat=True):
                        marker = f"zq{model.__name__}_{field.name}zq{pk}"[: field.max_length]
                        model.objects.filter(pk=pk).update(**{field.name: marker})


def markers_in(exported):
    return {
        found for content in exported.files.values() for found in re.findall(r"zq(\w+?)zq", content.decode("latin1"))
    }


def test_only_listed_texts_are_in_the_public_edition(db, tmp_path):
    make_user("owner", is_site_owner=True)
    project = add_demo()
    round = project.rounds.get(name="Blind labelling")
    plant_markers()
    Source.objects.update(sharing="internal")
    strata = [{"name": "zqStratumzq", "frame": 1, "size": 1}]
    Sample.objects.update(stratify_by="source", strata=strata, filters={"query": "zqQueryzq"})
    RoundSession.objects.filter(pk=round.items.last().pk).update(excluded_reason="zqReasonzq")
    project.refresh_from_db()
    options = {"project": project.name, "rounds": [Round.objects.get(pk=round.pk).name]}

    internal = markers_in(Exported(tmp_path / "internal", **options))
    public = markers_in(Exported(tmp_path / "public", "--public", **options))

    assert internal >= {"Stratum", "Reason", "Sample_frame", "Source_name", "Source_licence", "Deck_name", "Turn_reply"}
    assert {"Round_name", "Code_name"} <= public
    assert public <= LISTED
