from django.db import models


class StepEvidence(models.Model):
    """What a mark, a card or a finding says of the steps of its turn. A step is named by its index in `Turn.steps`."""

    step = models.PositiveIntegerField(null=True, blank=True, help_text="The step that it is about.")
    earlier_step = models.PositiveIntegerField(
        null=True, blank=True, help_text="The step of the same turn that it offends against."
    )
    against_instructions = models.BooleanField(
        default=False, help_text="It offends against the conversation's standing instructions."
    )

    class Meta:
        abstract = True
