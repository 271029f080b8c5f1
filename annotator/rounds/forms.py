from typing import Any

from django import forms
from django.db.models import QuerySet

from annotator.labels.blindness import rounds_in_sight
from annotator.models import Round
from annotator.models.rounds import OVERLAP
from taxonomy.decks.queries import decks
from taxonomy.models import Deck, TaxonomyVersion
from taxonomy.versions.queries import codebook_of
from workspace.models import Member
from workspace.projects.queries import people
from workspace.web.forms import FoldedForm

MOST_RATERS = 1000
MOST_SESSIONS = 10_000_000


class RaterChoices(forms.ModelMultipleChoiceField):
    widget = forms.CheckboxSelectMultiple

    def label_from_instance(self, member: Member) -> str:
        reads = f"; reads {', '.join(member.languages)}" if member.languages else ""
        return f"{member.name} ({member.role}{reads})"


def _offer(field: forms.Field, rows: QuerySet[Any]) -> None:
    assert isinstance(field, forms.ModelChoiceField)
    field.queryset = rows


class RoundTextForm(FoldedForm):
    name = forms.CharField(max_length=100)
    instructions = forms.CharField(
        required=False,
        max_length=20_000,
        widget=forms.Textarea({"rows": 2}),
        help_text="Optional. Raters see them beside each session.",
    )


class NewRoundForm(RoundTextForm):
    size = forms.IntegerField(
        label="Number of sessions",
        required=False,
        min_value=1,
        max_value=MOST_SESSIONS,
        help_text="The first so many, as for a pilot or a batch. Leave it empty for all.",
    )
    raters = RaterChoices(Member.objects.none(), required=False)
    admits_anyone = forms.BooleanField(label="Any member may join as a rater", required=False)

    def __init__(self, member: Member, **options: Any) -> None:
        super().__init__(**options)
        _offer(self.fields["raters"], people(member.project))


class CalibrationForm(NewRoundForm):
    earlier_round = forms.ModelChoiceField(
        Round.objects.none(),
        label="Gold answers from",
        empty_label=None,
        help_text="Its sessions with a verdict or two raters who agree, once it is closed or in adjudication.",
    )
    field_order = ["name", "earlier_round", "size", "raters", "admits_anyone"]

    def __init__(self, member: Member, **options: Any) -> None:
        super().__init__(member, **options)
        rounds = rounds_in_sight(member)
        _offer(self.fields["earlier_round"], rounds.order_by("-pk"))
        self.has_sessions = rounds.exists()


class RoundForm(NewRoundForm):
    """For open coding or, given a version, for labelling."""

    sessions = forms.ChoiceField(label="Sessions", help_text="A sample, or a round whose sessions this one takes over.")
    only_new_sessions = forms.BooleanField(label="Leave out sessions that are in another round", required=False)
    was_discussed = forms.BooleanField(
        label="The raters have talked over the round that this one takes over",
        required=False,
        help_text="Their agreement on sessions that they rated there is then reported apart, as after adjudication.",
    )
    raters_per_session = forms.IntegerField(
        label="Raters a session",
        required=False,
        min_value=1,
        max_value=MOST_RATERS,
        help_text="Leave it empty for every rater. Agreement needs at least two.",
    )
    overlap_percent = forms.IntegerField(
        label="Overlap, in per cent",
        initial=100,
        help_text="The share of the sessions that get several raters. The others get one.",
        **OVERLAP.bounds,
    )
    code_keys = forms.MultipleChoiceField(
        label="Codes",
        widget=forms.CheckboxSelectMultiple,
        help_text="Those that you leave out stay “not assessed”. A question that takes one answer is asked whole.",
        error_messages={"required": "Tick at least one code."},
    )
    field_order = [
        "name", "sessions", "size", "only_new_sessions", "was_discussed", "raters", "admits_anyone",
        "raters_per_session", "overlap_percent", "code_keys",
    ]  # fmt: skip
    folds = {
        "Only some of the sessions": ["size", "only_new_sessions"],
        "Share the work differently": ["admits_anyone", "overlap_percent"],
    }

    def __init__(self, member: Member, version: TaxonomyVersion | None, **options: Any) -> None:
        super().__init__(member, **options)
        samples = member.project.samples.only("name", "size", "project").order_by("-pk")
        rounds = member.project.rounds.filter(is_calibration=False).order_by("-pk")
        self._sources = {f"sample:{sample.pk}": sample for sample in samples} | {
            f"earlier_round:{round.pk}": round for round in rounds
        }
        groups = [
            ("Samples", [(f"sample:{sample.pk}", f"{sample} (n = {sample.size:,})") for sample in samples]),
            ("Take over from a round", [(f"earlier_round:{round.pk}", round.name) for round in rounds]),
        ]
        self._set_choices("sessions", [group for group in groups if group[1]])
        self.has_sessions = bool(self._sources)
        if not rounds:
            del self.fields["only_new_sessions"], self.fields["was_discussed"]
        if version:
            codes = codebook_of(version).labels
            self._set_choices("code_keys", [(code.key, code.name) for code in codes])
            self.fields["code_keys"].initial = [code.key for code in codes]
        else:
            del self.fields["code_keys"]

    def arguments(self) -> dict[str, Any]:
        """For `create_round`."""
        data = dict(self.cleaned_data)
        source = data.pop("sessions")
        return data | {source.partition(":")[0]: self._sources[source]}

    def _set_choices(self, name: str, choices: list[Any]) -> None:
        field = self.fields[name]
        assert isinstance(field, forms.ChoiceField)
        field.choices = choices


class CardsForm(forms.Form):
    deck = forms.ModelChoiceField(Deck.objects.none(), label="Add them to", required=False, empty_label="A new deck")
    name = forms.CharField(label="The new deck's name", max_length=100, required=False)

    def __init__(self, member: Member, **options: Any) -> None:
        super().__init__(**options)
        _offer(self.fields["deck"], decks(member.project).order_by("-pk"))
