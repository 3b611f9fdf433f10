"""Renders HTML pages and serves their static files. The operator's templates come before the shipped ones."""

import hmac
import mimetypes
from collections.abc import Mapping, Sequence

import jinja2
from aiohttp import web

from ..jobs.service import Service
from ..text.html import static_source, template_environment

SERVICE = web.AppKey("service", Service)

POLICY = (
    "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; "
    "frame-src 'self'; base-uri 'none'; frame-ancestors 'none'; form-action 'self'"
)
HEADERS = {
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # with no-referrer, browsers would hide the Origin of our own forms
    "X-Content-Type-Options": "nosniff",
}

routes = web.RouteTableDef()


def page(
    request: web.Request,
    template: str,
    values: Mapping[str, object] | None = None,
    *,
    status: int = 200,
    form_action: Sequence[str] = (),
) -> web.Response:
    """Render templates/web/`template`. `form_action` lists other origins that its forms may post to."""
    environment = template_environment(request.app[SERVICE].settings.templates_dir)
    return web.Response(
        body=environment.get_template(f"web/{template}").render(values or {}).encode(errors="replace"),
        status=status,
        content_type="text/html",
        charset="utf-8",
        headers={**HEADERS, "Content-Security-Policy": " ".join([POLICY, *form_action])},
    )


def own_url(request: web.Request) -> str:
    """Without PUBLIC_URL, as on a laptop, it is the address that the browser used."""
    return request.app[SERVICE].settings.public_url or str(request.url.origin())


def same_secret(given: object, secret: str) -> bool:
    return hmac.compare_digest(str(given).encode(errors="replace"), secret.encode(errors="replace"))


@routes.get(r"/static/{name:[\w-]+\.(?:css|js|svg)}")
async def static(request: web.Request) -> web.Response:
    name = request.match_info["name"]
    try:
        text = static_source(template_environment(request.app[SERVICE].settings.templates_dir), name)
    except jinja2.TemplateNotFound:
        raise web.HTTPNotFound from None
    headers = {**HEADERS, "Content-Security-Policy": POLICY, "Cache-Control": "max-age=86400"}
    return web.Response(text=text, content_type=mimetypes.guess_type(name)[0], headers=headers)
