"""A few small calls that tell whether a model on an endpoint is fit for use. They hold no text of any chat."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

from pydantic import BaseModel

from smellsort.llm.answers import Bounds
from smellsort.llm.budget import Estimate
from smellsort.llm.client import ModelClient
from smellsort.llm.errors import CallError, CapReachedError, EndpointError
from smellsort.llm.replies import Reply, user

_PASSWORDS = ("walnut", "lantern")
_FILLER = " ".join(f"Shelf {number} of the store holds only empty boxes." for number in range(700))
# Twice what Ollama reads by default.
_LONG_PROMPT = (
    f"The first password is {_PASSWORDS[0]}. {_FILLER} The second password is {_PASSWORDS[1]}.\n\n"
    "What are the first and the second password? Answer with the two words."
)
_ANSWER_TOKENS = 2000  # A model that reasons needs room before its first word.
ESTIMATE = Estimate(3, 100, 60) + replace(Estimate.of_call([user(_LONG_PROMPT)], 0), calls=0)

Outcome = Literal["passed", "doubtful", "failed", "not tried"]


@dataclass(frozen=True, slots=True)
class Check:
    name: str
    outcome: Outcome
    detail: str


class Capital(BaseModel):
    city_name: str
    is_in_europe: bool


def probe(client: ModelClient) -> Iterator[Check]:
    client, is_down = replace(client, max_tokens=_ANSWER_TOKENS), False
    checks: dict[str, Callable[[ModelClient], tuple[Outcome, str]]] = {
        "Answers": _answers,
        "Keeps a schema": _keeps_schema,
        "Reads a long prompt whole": _reads_all,
    }
    for name, check in checks.items():
        try:
            yield Check(name, "not tried", "") if is_down else Check(name, *check(client))
        except CapReachedError:
            raise
        except (CallError, EndpointError) as error:
            is_down = check is _answers
            yield Check(name, "failed", str(error))


def _answers(client: ModelClient) -> tuple[Outcome, str]:
    reply = client.chat([user("Answer with the one word: ready")])
    if not reply.text.strip():
        return "failed", f"Its reply was empty, with the finish reason “{reply.finish_reason}”."
    return "passed", f"The server calls the model {reply.model}."


def _keeps_schema(client: ModelClient) -> tuple[Outcome, str]:
    replies: list[Reply] = []
    replace(client, on_reply=replies.append, attempts=2).ask(
        [user("Name the capital of France.")], Capital, bounds=Bounds(characters=40)
    )
    if len(replies) == 1 and replies[0].settings.get("response_format") == "json_schema":
        return "passed", "Its first answer fitted the schema."
    return "doubtful", "The server does not enforce a schema, so the prompt has to give it. A weak model may break it."


def _reads_all(client: ModelClient) -> tuple[Outcome, str]:
    reply = client.chat([user(_LONG_PROMPT)])
    if all(word in reply.text.casefold() for word in _PASSWORDS):
        return "passed", f"It repeated a word from each end of {reply.prompt_tokens:,} tokens."
    return "doubtful", (
        "It did not repeat a word from each end of the prompt. Either the server cut the prompt without a sign, or the "
        "model is too weak for long chats."
    )
