from annotator.rounds import work as rounds
from detectors.looks import queries as looks
from ingest.audits.work import waiting_audits
from ingest.session_audits.queries import SESSION_AUDITS
from simulation.audits.queries import JUDGE_AUDITS
from taxonomy.board import work as sorts
from workspace.models import Member
from workspace.web.work import Work


def waiting_work(member: Member) -> list[Work]:
    """What the member has been asked to do. The most recently touched comes first."""
    work = [
        *waiting_audits(SESSION_AUDITS, member),
        *sorts.waiting_for(member),
        *rounds.waiting_for(member),
        *looks.waiting_for(member),
        *waiting_audits(JUDGE_AUDITS, member),
    ]
    return sorted(work, key=lambda item: -item.last_active.timestamp() if item.last_active else 0)
