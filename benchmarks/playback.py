"""An OpenAI-compatible server for a model that is not at hand: it records each prompt, and plays back its answer.

python -m benchmarks.playback FOLDER PORT

A prompt is saved as FOLDER/HASH.prompt. Its answer is FOLDER/HASH.answer, and is empty until somebody writes that file.
The product keeps even an empty answer, so delete DATA_DIR/language-model.sqlite between runs.
"""

import argparse
from hashlib import sha256
from pathlib import Path

from aiohttp import web


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("port", type=int)
    arguments = parser.parse_args()

    def recorded(prompt: str) -> str | None:
        path = arguments.folder / f"{sha256(prompt.encode()).hexdigest()[:12]}.prompt"
        path.write_text(prompt, encoding="utf-8")
        answer = path.with_suffix(".answer")
        return answer.read_text(encoding="utf-8") if answer.exists() else None

    async def complete(request: web.Request) -> web.Response:
        prompt = "\n".join(message["content"] for message in (await request.json())["messages"])
        answer = recorded(prompt)
        return web.json_response({"choices": [{"message": {"content": answer or ""}, "finish_reason": "stop"}]})

    app = web.Application()
    app.router.add_post("/v1/chat/completions", complete)
    web.run_app(app, host="127.0.0.1", port=arguments.port)


if __name__ == "__main__":
    main()
