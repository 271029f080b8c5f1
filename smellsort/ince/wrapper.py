"""One chat with a model, with InCE's steps around each reply: extract, audit, generate, check, repair."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from smellsort.errors import InputError
from smellsort.ince.options import Options
from smellsort.ince.pool import Pool
from smellsort.ince.steps import Response, Steps
from smellsort.llm import Message, ModelClient, assistant, user
from smellsort.llm.replies import as_turns

if TYPE_CHECKING:
    from openai import OpenAI

__all__ = ["InCE", "Response"]


class InCE:
    """`InCE(OpenAI(), "model").send("Write …").text`. It sees the chat and nothing else.

    `agent` is the model that extracts, audits and reviews; by default the same one. `history` is the chat so far.
    """

    def __init__(
        self,
        client: "OpenAI | ModelClient",
        model: str = "",
        *,
        agent: ModelClient | str | None = None,
        options: Options | None = None,
        history: Iterable[Message] = (),
    ) -> None:
        self._model = _client_for(client, model)
        # A limit that suits the model's replies would cut off the agents' answers, which their schemas bound.
        self._agent = (
            agent if isinstance(agent, ModelClient) else replace(_client_for(client, agent or model), max_tokens=None)
        )
        self.options = options or Options()
        self.messages = list(history)
        self.pool = Pool()
        self._turns_read = 0
        self._has_just_asked = False

    def send(self, request: str) -> Response:
        """The reply to a request, or a question about it. After an error the chat is as it was before."""
        messages = [*self.messages, user(request)]
        turns, steps, response = as_turns(messages), Steps(self._agent, self.options), Response(self.pool)
        for end in range(self._turns_read + 1, len(turns)):
            steps.catch_up(response, turns[:end])
        steps.read(response, turns, "\n\n".join(each["content"] for each in messages if each["role"] == "system"))
        # Never two questions in a row: a user who cannot say more still gets code.
        if (question := steps.question(response)) and not self._has_just_asked:
            response.text, response.is_question = question, True
        else:
            prompt = [*self.messages, user(steps.briefed(response, request))]
            best = steps.improve(
                response, turns, self._model.chat(prompt), lambda more: self._model.chat(prompt + more)
            )
            response.text, response.is_cut_off = best.text, best.is_cut_off
        self.messages, self.pool = [*messages, assistant(response.text)], response.pool
        self._turns_read, self._has_just_asked = len(turns), response.is_question
        return response


def _client_for(client: "OpenAI | ModelClient", model: str) -> ModelClient:
    if isinstance(client, ModelClient):
        return replace(client, model=model or client.model)
    if not model:
        raise InputError("Name the model to use.")
    # The caller's own chat goes out as they wrote it, with their server's defaults.
    return ModelClient.around(client, model, masks=False, temperature=None)
