from taxonomy.versions import edits
from taxonomy.versions.actions import Start, publish, start_draft


def revise_builtin(team):
    """Publishes a version with a merge, a split into `same_code` and `same_advice`, and a new `invented_api`."""
    on = {"actor": team.expert, "version": start_draft(actor=team.expert, start=Start.CURRENT)}
    edits.merge_code(**on, key="incomplete_instruction", into="ambiguous_instruction")
    edits.split_code(**on, key="repetitive_response", names=["Same code", "Same advice"])
    edits.add_code(**on, name="Invented API")
    return publish(**on)
