"""Both main jobs over the demo's corpus, as a user types them."""

import os
import subprocess
import sys
from pathlib import Path

PROJECT = Path(__file__).parents[2]
GLEANERY = [sys.executable, "-m", "gleanery"]
JOBS = ("links", "records")


def arguments(job, corpus, out):
    if job == "links":
        return [f"{corpus}/papers", "--metadata", f"{corpus}/metadata.csv", "--out", str(out)]
    return [f"{corpus}/sites", "--concept", f"{corpus}/concept.toml", "--out", str(out)]


def succeed(command, env=None, **options):
    """Run it in a process of its own, which does not join the tests' Spark session. Gives what it printed."""
    ended = attempt(command, env, **options)
    assert ended.returncode == 0, ended.stdout[-5000:]
    return ended.stdout


def attempt(command, env=None, **options):
    together = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    return subprocess.run(list(map(str, command)), env=environment(env), **together | options)


def environment(changes=None):
    own = {name: value for name, value in os.environ.items() if not name.startswith(("PYSPARK_", "SPARK_"))}
    return own | {"SPARK_LOCAL_IP": "127.0.0.1"} | {name: str(value) for name, value in (changes or {}).items()}
