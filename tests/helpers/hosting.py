"""A `reduce serve` of the tests' own, on a free port of the loopback."""

import json
import signal
import subprocess
import sys
from contextlib import contextmanager
from http.client import HTTPConnection
from itertools import combinations

from common import ROOT


def pigeons(holes):
    """An expression without a model. Its board takes the solver far longer than any test."""
    places = [[f"p{pigeon}h{hole}" for hole in range(holes)] for pigeon in range(holes + 1)]
    apart = [f"~{a} | ~{b}" for column in zip(*places) for a, b in combinations(column, 2)]
    return "\n".join([*map(" | ".join, places), *apart])


class Server:
    def __init__(self, process):
        self.process = process
        self.address = process.stdout.readline().strip()
        self.port = int(self.address.rstrip("/").rpartition(":")[2])

    def send(self, path, body=None, headers=()):
        connection = HTTPConnection("127.0.0.1", self.port, timeout=120)
        body = json.dumps(body).encode() if isinstance(body, dict) else body
        connection.request("GET" if body is None else "POST", path, body, dict(headers))
        return connection

    def ask(self, *request, **headers):
        return reply_of(self.send(*request, headers={key.replace("_", "-"): it for key, it in headers.items()}))


def reply_of(connection):
    with connection.getresponse() as response:
        body = response.read()
    connection.close()
    return response.status, json.loads(body) if "json" in response.headers["content-type"] else body


@contextmanager
def serving(*options):
    command = [sys.executable, "-m", "reductions", "serve", "--port", "0", "--no-browser", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, cwd=ROOT) as process:
        try:
            yield Server(process)
        finally:
            process.send_signal(signal.SIGINT if sys.platform != "win32" else signal.SIGTERM)
            _, errors = process.communicate(timeout=60)
    assert "Traceback" not in errors, errors
