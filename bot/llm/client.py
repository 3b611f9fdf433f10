"""One call to an OpenAI-compatible server."""

import asyncio
from typing import Annotated

from pydantic import BaseModel, Field, ValidationError

from ..settings import Settings
from .prompt import INSTRUCTIONS, SCHEMA, Findings, parse_findings

MAX_TOKENS = 4000  # an answer takes about 400, but a model's reasoning counts too
RETRIES = 2

_ADVICE = {
    400: "check LLM_MODEL, and whether the server needs another LLM_LIMIT_NAME",
    401: "check LLM_API_KEY",
    403: "check LLM_API_KEY",
    404: "check LLM_URL and LLM_MODEL",
    429: "its rate limit or quota is used up",
}


class NoAnswer(Exception):
    """The message is a sentence for staff. It never holds the server's words, which may repeat the key or an issue."""

    def __init__(self, message: str, may_pass: bool = False) -> None:
        super().__init__(message)
        self.may_pass = may_pass


class BadAnswer(NoAnswer):
    """The model did answer, so asking again would cost as much and do no better."""


class _Message(BaseModel):
    content: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Completion(BaseModel):
    choices: Annotated[list[_Choice], Field(min_length=1)]


class Client:
    def __init__(self, settings: Settings) -> None:
        import openai  # slow to import, and most installations have no model

        self._settings = settings
        # Left to itself, the library would send OPENAI_API_KEY and its like to whichever server this is.
        self._openai = openai.AsyncOpenAI(
            base_url=settings.llm_url,
            api_key=settings.llm_api_key.get_secret_value() if settings.llm_api_key else "none",
            default_headers={"OpenAI-Organization": openai.omit, "OpenAI-Project": openai.omit},  # type: ignore[dict-item]
            max_retries=RETRIES,
            timeout=None,
        )

    async def ask(self, question: str) -> Findings:
        choice = await self._complete(question)
        if choice.finish_reason == "length":
            raise BadAnswer("The language model's answer was cut off.")
        try:
            return parse_findings(choice.message.content or "")
        except ValueError:
            raise BadAnswer("The language model's answer was not in the form that it was asked for.") from None

    async def _complete(self, question: str) -> _Choice:
        import openai

        settings = self._settings
        try:
            async with asyncio.timeout(settings.llm_timeout_seconds):
                response = await self._openai.chat.completions.with_raw_response.create(
                    model=str(settings.llm_model),
                    messages=[{"role": "system", "content": INSTRUCTIONS}, {"role": "user", "content": question}],
                    response_format={
                        "type": "json_schema",
                        "json_schema": {"name": "verdicts", "schema": SCHEMA, "strict": True},
                    },
                    extra_body={settings.llm_limit_name: MAX_TOKENS},
                )
            return _Completion.model_validate_json(response.content).choices[0]
        except TimeoutError:
            limit = f"{settings.llm_timeout_seconds:g} s (LLM_TIMEOUT_SECONDS)"
            raise NoAnswer(f"The language model did not answer within {limit}.", may_pass=True) from None
        except openai.APIStatusError as error:
            status = error.status_code
            advice = f": {_ADVICE[status]}" if status in _ADVICE else ""
            raise NoAnswer(f"The language model's server answered {status}{advice}.", status >= 429) from None
        except openai.APIError:
            raise NoAnswer("The language model's server can't be reached: check LLM_URL.", may_pass=True) from None
        except ValidationError:
            raise NoAnswer("The server at LLM_URL does not answer as an OpenAI-compatible one does.") from None

    async def aclose(self) -> None:
        await self._openai.close()
