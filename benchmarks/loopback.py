"""A web server on this machine that records its requests and can fail on purpose, for tests and benchmarks."""

import random
import ssl
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self


@dataclass(frozen=True)
class Reply:
    body: str | bytes = ""
    status: int = 200
    headers: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Seen:
    path: str
    time: float
    agent: str


class Server:
    """`answer` gives a path's reply, or None for a 404. A share `fault_rate` of requests fails instead."""

    def __init__(
        self, answer: Callable[[str], Reply | str | None], fault_rate: float = 0, tls: ssl.SSLContext | None = None
    ) -> None:
        self.answer, self.fault_rate = answer, fault_rate
        self.requests: list[Seen] = []
        self.faults: list[str] = []
        self.random = random.Random(0)
        self.http = ThreadingHTTPServer(("127.0.0.1", 0), type("Handler", (_Handler,), {"owner": self}))
        self.http.handle_error = lambda *_: None  # type: ignore[method-assign]  # A killed client is expected.
        if tls:
            self.http.socket = tls.wrap_socket(self.http.socket, server_side=True)
        self.url = f"http{'s' * bool(tls)}://127.0.0.1:{self.http.server_port}"

    @property
    def paths(self) -> list[str]:
        return [request.path for request in self.requests]

    def __enter__(self) -> Self:
        threading.Thread(target=self.http.serve_forever, args=[0.05], daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.http.shutdown()
        self.http.server_close()


class _Handler(BaseHTTPRequestHandler):
    owner: Server
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        server, fault = self.owner, ""
        server.requests.append(Seen(self.path, time.monotonic(), self.headers.get("User-Agent", "")))
        if server.random.random() < server.fault_rate:
            server.faults.append(fault := server.random.choice(["429", "503", "dropped", "cut"]))
        self.close_connection = fault in ("dropped", "cut")
        if fault == "dropped":
            return
        refusals = {"429": Reply("Slow down", 429, {"Retry-After": "1"}), "503": Reply("Back soon", 503)}
        reply = refusals.get(fault) or server.answer(self.path) or Reply("Not found", 404)
        reply = Reply(reply) if isinstance(reply, str) else reply
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        self.send_response(reply.status)
        kind = "application/json" if body.startswith(b"{") else "text/html; charset=utf-8"
        for name, value in {"Content-Type": kind, "Content-Length": str(len(body)), **reply.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if fault == "cut" else body)

    def log_message(self, *_: Any) -> None:
        pass
