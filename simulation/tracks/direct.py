"""Direct Generation: the model is given a whole dialogue and writes the code once."""

from simulation.tracks.attempt import Attempt


def play(attempt: Attempt) -> None:
    *history, request = attempt.task.dialogues[attempt.level]
    attempt.open(history, may_ask=False)
    attempt.say(request["content"])
    attempt.run_tests()
