"""Virtuoso and Oxigraph, started on loopback with a dump loaded."""

import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

_START_SECONDS = 240
# The two caps are DBpedia's.
_VIRTUOSO_INI = """
[Database]
DatabaseFile = virtuoso.db
[Parameters]
ServerPort = 127.0.0.1:{sql_port}
DisableUnixSocket = 1
DirsAllowed = {folder}
MaxSortedTopRows = 10000
[HTTPServer]
ServerPort = 127.0.0.1:{http_port}
ServerRoot = .
ServerThreads = 4
[SPARQL]
ResultSetMaxRows = 10000
"""


@contextmanager
def virtuoso(dump):
    """Gives the URL of the endpoint. It works in the dump's folder."""
    if not shutil.which("virtuoso-t"):
        pytest.skip("Debian's virtuoso-opensource-7-bin is not installed")
    folder, sql_port, http_port = dump.parent, _free_port(), _free_port()
    (folder / "virtuoso.ini").write_text(_VIRTUOSO_INI.format(folder=folder, sql_port=sql_port, http_port=http_port))
    with _serving(["virtuoso-t", "+foreground"], folder, sql_port, http_port):
        load = f"DB.DBA.TTLP(file_to_string_output('{dump}'), '', 'urn:example:graph');"
        # The account that Virtuoso gives every new database.
        loaded = subprocess.run(
            ["isql-vt", f"127.0.0.1:{sql_port}", "dba", "dba", f"exec={load}"], capture_output=True, text=True
        )
        assert "Done." in loaded.stdout, loaded
        yield f"http://127.0.0.1:{http_port}/sparql"


@contextmanager
def oxigraph(dump):
    program, port = Path(sys.executable).with_name("oxigraph"), _free_port()
    store = ["--location", dump.parent / "oxigraph"]
    subprocess.run([program, "load", *store, "--file", dump], check=True, capture_output=True)
    with _serving([program, "serve-read-only", *store, "--bind", f"127.0.0.1:{port}"], dump.parent, port):
        yield f"http://127.0.0.1:{port}/query"


@contextmanager
def _serving(command, folder, *ports):
    log = folder / "server.log"
    with log.open("w") as output, subprocess.Popen(command, cwd=folder, stdout=output, stderr=output) as server:
        try:
            deadline = time.monotonic() + _START_SECONDS
            while not all(map(_listens, ports)):
                assert server.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.2)
            yield
        finally:
            server.kill()


def _listens(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port), timeout=1):
        return True
    return False


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        return taken.getsockname()[1]
