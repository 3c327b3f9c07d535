"""A knowledge base made ready for cleansing: a judge for each of its domains."""

from dataclasses import replace

from dqs.cleansing.composites.judge import CompositeJudge
from dqs.cleansing.values.judge import Judge
from dqs.errors import NotFoundError, not_found
from dqs.knowledge.records import Composite, KnowledgeBase
from dqs.text.keys import key


class Judges:
    """The judges of one knowledge base. Each is compiled when it is first asked for, then kept.

    The thresholds hold for all domains, and outrank their own. `date_system` is the year from
    which the source's workbook numbers its days.
    """

    def __init__(
        self,
        kb: KnowledgeBase,
        auto_correct: float | None = None,
        suggest: float | None = None,
        date_system: int = 1900,
    ) -> None:
        self.kb = kb
        self.date_system = date_system
        self._auto_correct = auto_correct
        self._suggest = suggest
        self._domains: dict[str, Judge] = {}
        self._composites: dict[str, CompositeJudge] = {}

    def in_date_system(self, year: int) -> "Judges":
        """Return the judges for a source whose day numbers count from this year."""
        return Judges(self.kb, self._auto_correct, self._suggest, year)

    def with_composite(self, composite: Composite) -> "Judges":
        """Return judges that know only this composite domain, and share those of the members."""
        kb = replace(self.kb, composites=(composite,))
        judges = Judges(kb, self._auto_correct, self._suggest, self.date_system)
        judges._domains = self._domains
        return judges

    def domain(self, name: str) -> Judge:
        """Return the judge of a domain that is not composite."""
        if key(name) not in self._domains:
            self._domains[key(name)] = Judge(
                self.kb.domain(name), self._auto_correct, self._suggest, self.date_system
            )
        return self._domains[key(name)]

    def composite(self, composite: Composite) -> CompositeJudge:
        """Return the judge of a composite domain, which shares the judges of its members."""
        if composite.name not in self._composites:
            members = {member: self.domain(member) for member in composite.members}
            self._composites[composite.name] = CompositeJudge(composite, members)
        return self._composites[composite.name]

    def judge(self, name: str) -> Judge | CompositeJudge:
        """Return the judge of the domain that has this name, whether it is composite or not."""
        if composite := self.kb.find_composite(name):
            return self.composite(composite)
        try:
            return self.domain(name)
        except NotFoundError:
            names = [domain.name for domain in self.kb.domains]
            names += [composite.name for composite in self.kb.composites]
            raise not_found("domain", name, names, self.kb.label) from None
