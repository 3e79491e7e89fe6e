"""Virtuoso and Oxigraph, started on loopback with a dump loaded."""

import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.services import background, free_port, is_listening, wait_for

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
    folder, sql_port, http_port = dump.parent, free_port(), free_port()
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
    program, port = Path(sys.executable).with_name("oxigraph"), free_port()
    store = ["--location", dump.parent / "oxigraph"]
    subprocess.run([program, "load", *store, "--file", dump], check=True, capture_output=True)
    with _serving([program, "serve-read-only", *store, "--bind", f"127.0.0.1:{port}"], dump.parent, port):
        yield f"http://127.0.0.1:{port}/query"


@contextmanager
def _serving(command, folder, *ports):
    with background(command, cwd=folder) as server:
        wait_for(lambda: server.poll() is not None or all(map(is_listening, ports)), command[0])
        assert server.poll() is None, f"{command[0]} ended at once"
        yield
