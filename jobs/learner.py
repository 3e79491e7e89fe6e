"""Either method of induction, with all that it learns from."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from pyspark.sql import DataFrame

from gleanery.jobs.corpus import Corpus
from gleanery.jobs.induction.wrappers import Induction, induce_wrappers
from gleanery.jobs.paper_induction import induce_paper_wrappers
from gleanery.schemas.records import Status
from gleanery.udfs.records.wrapper import Wrapper

Method = Literal["default", "paper"]


@dataclass(frozen=True)
class Learner:
    dictionaries: DataFrame
    labels: Mapping[str, Sequence[str]]  # by attribute
    method: Method = "default"
    seed: int = 0
    digest: str = ""  # of the concept and the settings: wrappers that were learnt with another are learnt again

    def learn(self, corpus: Corpus, sites: Iterable[str]) -> dict[str, dict[str, Wrapper]]:
        """A wrapper, or the reason for none, by site and attribute."""
        induced = (Wrapper.from_row(row.asDict()) for row in self._induce(corpus).collect())
        found = {wrapper.key: wrapper for wrapper in induced}

        def wrapper_for(site: str, attribute: str) -> Wrapper:
            wrapper = found.get((site, attribute)) or Wrapper(site, attribute, reason="No page has any readable text.")
            status = Status.LEARNT if wrapper.xpath else Status.NONE
            return replace(wrapper, status=status, method=self.method, learnt_with=self.digest)

        return {site: {attribute: wrapper_for(site, attribute) for attribute in self.labels} for site in sites}

    def _induce(self, corpus: Corpus) -> DataFrame:
        if self.method == "paper":
            return induce_paper_wrappers(corpus, self.dictionaries, list(self.labels), self.seed)
        return induce_wrappers(corpus, self.dictionaries, self.labels, Induction(seed=self.seed))
