from workspace.models import Member
from workspace.prepared import prepared


def test_a_prepared_query_is_built_once_and_answers_anew(team):
    built = []

    @prepared
    def members(project, name):
        built.append(project)
        return Member.objects.select_related("project").filter(name=name, is_active=True, project=project)

    (found,) = members(team.project.pk, team.expert.name)
    assert (found, found.project.created_at, found.languages) == (team.expert, team.project.created_at, [])
    assert members(team.project.pk, team.owner.name) == [team.owner]
    assert members(team.project.pk + 1, team.owner.name) == members(team.project.pk, "' OR '%s' = '%s") == []
    Member.objects.filter(pk=team.expert.pk).update(is_active=False)
    assert members(team.project.pk, team.expert.name) == []
    assert len(built) == 1
