"""An OpenAI-compatible server on loopback, whose answers a test decides. By default it passes the exam."""

import asyncio
import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tracetriage.llm.exam import questions

KEY = "sk-local-9f8Qw7Zr6Tx5"


def finding(asked, candidate, verdict="same", confidence=0.9, **changes):
    """With passages that are really there."""
    passages = {"report_passage": asked["report"]["title"], "candidate_passage": candidate["title"]}
    return {"id": candidate["id"], **passages, "verdict": verdict, "confidence": confidence, "answer": ""} | changes


def says(verdicts, **changes):
    """A model that gives these verdicts to the candidates with these titles, and "no" to the others."""
    return lambda asked: [
        finding(asked, each, verdicts[each["title"]], **changes)
        if each["title"] in verdicts
        else finding(asked, each, "no")
        for each in asked["candidates"]
    ]


def agrees_with_everything(asked):
    return [finding(asked, each) for each in asked["candidates"]]


def exam_question(asked):
    return next((each for each in questions() if each.report.title == asked["report"].get("title")), None)


def knows_the_exam(asked):
    pairs = zip(exam_question(asked).candidates, asked["candidates"], strict=True)
    return [finding(asked, each, "same" if paper.expect == "match" else "no") for paper, each in pairs]


class FakeModel:
    """`answer` and `exam` take the question. They return findings, a text, an HTTP status, or a whole body as bytes."""

    def __init__(self):
        self.answer, self.exam = says({}), knows_the_exam
        self.requests, self.headers = [], []
        self.awake = threading.Event()  # clear it, and calls about reports hang until it is set
        self.awake.set()
        self.url = None

    @property
    def calls(self):
        """The questions about reports, without the exam's."""
        asked = (json.loads(each["messages"][-1]["content"]) for each in self.requests)
        return [each for each in asked if not exam_question(each)]

    @property
    def settings(self):
        return {"llm_url": self.url, "llm_model": "reader-1", "llm_api_key": KEY}

    def environment(self, **more):
        return {name.upper(): str(value) for name, value in (self.settings | more).items()}

    async def called(self, times=1):
        async with asyncio.timeout(60):
            while len(self.calls) < times:  # noqa: ASYNC110
                await asyncio.sleep(0.02)

    def respond(self, request):
        asked = json.loads(request["messages"][-1]["content"])
        if exam_question(asked):
            answer = self.exam(asked)
        else:
            self.awake.wait()
            answer = self.answer(asked)
        if isinstance(answer, int):
            return answer, json.dumps({"error": {"message": f"Incorrect key {KEY} for {asked}"}}).encode()
        if isinstance(answer, bytes):
            return 200, answer
        content = answer if isinstance(answer, str) else json.dumps({"candidates": answer})
        choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": content}}
        return 200, json.dumps({"object": "chat.completion", "choices": [choice]}).encode()


@contextmanager
def serving(model):
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            model.requests.append(request)
            model.headers.append({name.lower(): value for name, value in self.headers.items()})
            status, body = model.respond(request) if self.path == "/v1/chat/completions" else (404, b"")
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Retry-After-Ms", "1")
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.handle_error = lambda *_: None  # a client that gave up
        model.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield model
        finally:
            model.awake.set()
            server.shutdown()


@pytest.fixture
def model():
    with serving(FakeModel()) as running:
        yield running
