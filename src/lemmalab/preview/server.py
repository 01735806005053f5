"""The preview's web server. It reads no path of its own accord: the `Site` says what there is."""

import asyncio
import json
import mimetypes
import socket
import threading
from collections.abc import AsyncIterator
from contextlib import suppress
from functools import partial
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import (
    FileResponse,
    HTMLResponse,
    PlainTextResponse,
    Response,
    StreamingResponse,
)
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Receive, Scope, Send

from lemmalab.errors import InputError, describe
from lemmalab.preview.owners import is_strangers
from lemmalab.preview.page import Page
from lemmalab.preview.session import Session, View
from lemmalab.preview.site import Address

# Any other name may be a stranger's that was made to resolve here, to read the solutions.
_HOSTS = ("127.0.0.1", "localhost")
_HEADERS = [
    ("cache-control", "no-store"),
    ("x-content-type-options", "nosniff"),
    ("cross-origin-resource-policy", "same-origin"),
]
_REMEMBERED = 100  # pages, for a browser that comes back with one of them


def serve(session: Session, listener: socket.socket) -> None:
    """In a thread, which ends with the process: an open page's stream would never end by itself."""
    handlers = _Handlers(session)
    application = Starlette(
        routes=[
            Route("/-/events", handlers.events),
            Mount("/-", StaticFiles(directory=Path(__file__).with_name("static"))),
            Route("/{path:path}", handlers.published),
        ],
        middleware=[Middleware(_own_user), Middleware(TrustedHostMiddleware, allowed_hosts=_HOSTS)],
    )
    config = uvicorn.Config(
        application,
        log_level="error",
        lifespan="off",
        ws="none",
        headers=_HEADERS,
        proxy_headers=False,
    )
    threading.Thread(target=uvicorn.Server(config).run, args=([listener],), daemon=True).start()


def _own_user(app: ASGIApp) -> ASGIApp:
    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        if is_strangers(scope["client"], scope["server"]):
            await PlainTextResponse("this preview is another user's", 403)(scope, receive, send)
        else:
            await app(scope, receive, send)

    return guarded


class _Handlers:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._sent: dict[str, frozenset[str]] = {}  # the parts of each page, the newest last

    async def published(self, request: Request) -> Response:
        session, address = self._session, Address.of(request.path_params["path"])
        if address.is_page:
            view = await asyncio.wrap_future(session.ask(partial(session.view, address)))
            self._note(page := view.page or Page())
            return HTMLResponse(page.whole(), 404 if view.is_missing else 200)
        try:
            file = await asyncio.wrap_future(session.ask(partial(session.site.file, address)))
        except (InputError, OSError) as error:
            return PlainTextResponse(describe(error), 404)
        if isinstance(file, Path):
            return FileResponse(file)
        return Response(file, media_type=mimetypes.guess_type(address.name)[0])

    async def events(self, request: Request) -> Response:
        """Each view of the page at `path`, for a browser that has the one called `page`."""
        address = Address.of(request.query_params.get("path", ""))
        if not address.is_page:
            return PlainTextResponse("that is no page", 404)
        stream = self._stream(address, request.query_params.get("page", ""))
        return StreamingResponse(stream, media_type="text/event-stream")

    async def _stream(self, address: Address, shown: str) -> AsyncIterator[str]:
        session, views = self._session, asyncio.Queue[View]()
        loop = asyncio.get_running_loop()

        def tell(view: View) -> None:
            with suppress(RuntimeError):  # the process is ending
                loop.call_soon_threadsafe(views.put_nowait, view)

        session.ask(partial(session.listen, address, tell))
        try:
            while True:
                view = await views.get()
                if views.empty():
                    patch = None
                    if view.page and view.page.identity != shown:
                        patch = view.page.patch(self._sent.get(shown, ()))
                        shown = self._note(view.page)
                    yield f"data: {json.dumps(view._asdict() | {'page': patch})}\n\n"
        finally:
            session.post(partial(session.listeners.pop, tell, None))

    def _note(self, page: Page) -> str:
        self._sent[page.identity] = self._sent.pop(page.identity, frozenset(page.parts))
        for identity in list(self._sent)[:-_REMEMBERED]:
            del self._sent[identity]
        return page.identity
