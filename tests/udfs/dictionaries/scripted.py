"""A SPARQL endpoint on loopback that really answers queries, and misbehaves as public ones do when it is told to."""

import json
import re
import threading
from collections import deque
from contextlib import contextmanager
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qs, urlsplit

from pyoxigraph import Literal, NamedNode, Quad, QueryResultsFormat, Store

NAME = NamedNode("urn:example:name")
NAMES = f"SELECT ?value WHERE {{ ?thing {NAME} ?value }}"


def named(values):
    return [Quad(NamedNode(f"urn:example:{number}"), NAME, Literal(value)) for number, value in enumerate(values)]


@dataclass(frozen=True)
class Reply:
    status: int = 200
    body: bytes = b""
    headers: dict = field(default_factory=dict)
    seconds_a_byte: float = 0


class Request(NamedTuple):
    method: str
    path: str
    headers: Message
    parameters: dict

    @property
    def query(self):
        return self.parameters["query"][0]


def result(*values):
    bindings = [{"value": {"type": "literal", "value": value}} for value in values]
    return json.dumps({"head": {"vars": ["value"]}, "results": {"bindings": bindings}}).encode()


class Scripted(ThreadingHTTPServer):
    def __init__(self, values):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/sparql"
        self.store = Store()
        self.store.extend(named(values))
        self.requests = []
        self.script = deque()  # the next replies, where None is an honest one
        self.gate = lambda request: None  # may give a reply in place of any other
        self.row_cap = None
        self.sort_cap = None
        self.closing = threading.Event()

    def reply_to(self, request):
        self.requests.append(request)
        return self.gate(request) or (self.script and self.script.popleft()) or self._answer(request.query)

    def _answer(self, query):
        sorted_rows = sum(map(int, re.findall(r"\d+", query.partition("ORDER BY")[2])))
        if self.sort_cap and sorted_rows > self.sort_cap:
            refusal = f"Virtuoso 22023 Error SR353: Sorted TOP clause specifies more then {sorted_rows} rows to sort."
            return Reply(500, f"{refusal} Only {self.sort_cap} are allowed.".encode())
        try:
            answer = json.loads(self.store.query(query).serialize(format=QueryResultsFormat.JSON))
        except SyntaxError as error:
            return Reply(400, str(error).encode())
        answer["results"]["bindings"] = answer["results"]["bindings"][: self.row_cap]
        return Reply(body=json.dumps(answer).encode())

    def handle_error(self, request, client_address):
        """A client that has waited long enough hangs up."""


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address = urlsplit(self.path)
        form = address.query or self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        reply = self.server.reply_to(Request(self.command, address.path, self.headers, parse_qs(form)))
        self.send_response(reply.status)
        for name, value in reply.headers.items():
            self.send_header(name, value)
        self.end_headers()
        for piece in [bytes([byte]) for byte in reply.body] if reply.seconds_a_byte else [reply.body]:
            self.server.closing.wait(reply.seconds_a_byte)
            self.wfile.write(piece)

    do_POST = do_GET

    def log_message(self, *_):
        pass


@contextmanager
def scripted(values=()):
    with Scripted(values) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
