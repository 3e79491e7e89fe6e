"""How the audit makes its requests."""

from dataclasses import dataclass
from importlib.metadata import version

from gleanery.udfs.audit.addresses import Resolver, system_resolver
from gleanery.udfs.audit.target import Target

# The name by which robots.txt addresses the audit.
ROBOT_NAME = "gleanery"
WAYBACK_HOST = "web.archive.org"
WAYBACK = f"https://{WAYBACK_HOST}/web/"


@dataclass(frozen=True)
class Requests:
    # The TimeGate, to which a URL is appended.
    archive: str = WAYBACK
    # Requests a minute to one host: one a second is the crawlers' custom.
    host_rate: float = 60.0
    # The Wayback Machine allows about 30 a minute, and bans those who press on.
    archive_rate: float = 24.0
    # Seconds for a whole request. A reader would have given up long before.
    timeout: float = 20.0
    allow_private: bool = False
    contact: str | None = None
    resolver: Resolver = system_resolver

    @property
    def user_agent(self) -> str:
        contact = f"; {self.contact}" if self.contact else ""
        return f"{ROBOT_NAME}/{version('gleanery')} (checks the links in scholarly papers for reference rot{contact})"

    def interval(self, target: Target) -> float:
        """Seconds of rest after a request. Papers cite captures too, and the archive's limit holds for those."""
        is_archive = target.host == WAYBACK_HOST or self.archive.startswith(f"{target.origin}/")
        return 60 / (self.archive_rate if is_archive else self.host_rate)
