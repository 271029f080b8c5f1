"""The feedback track: a judge scores each reply against a checklist, and a simulated user asks for what is lacking."""

from simulation.tasks.task import NO_LEVEL
from simulation.tracks.attempt import Attempt
from simulation.tracks.judge import judge
from simulation.tracks.simulated_user import next_message


def play(attempt: Attempt) -> None:
    task = attempt.task
    dialogue = task.dialogues[attempt.level]
    # A golden dialogue has already said everything, which would leave nothing to give feedback on.
    *history, opening = dialogue if attempt.level == NO_LEVEL else dialogue[:1]
    attempt.open(history)
    request = opening["content"]
    while True:
        attempt.say(request)
        verdict = judge(attempt.client("judge"), attempt.messages, task.checklist)
        attempt.is_solved = verdict.is_success
        attempt.steps[-1]["verdict"] = {
            "met": list(verdict.met),
            "lacking": verdict.lacking,
            "score": verdict.score,
            "success": verdict.is_success,
        }
        if verdict.is_success or len(attempt.steps) >= attempt.stage.max_turns:
            return
        unmet = [item for item, met in zip(task.checklist, verdict.met, strict=True) if not met]
        lacking = [f"What is most lacking: {verdict.lacking}"] if verdict.lacking.strip() else []
        request = next_message(attempt.writer("user"), attempt.level, attempt.messages, [*unmet, *lacking])
