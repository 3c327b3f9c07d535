"""The parts that belong to a knowledge base as a whole."""

from dqs.knowledge.checks import check_text, entered
from dqs.knowledge.parts.part import Items, Lines, Part
from dqs.knowledge.parts.sections import SectionReader, SectionWriter
from dqs.knowledge.records import KnowledgeBase
from dqs.text.keys import key


class Description(Part):
    """The text that says what the knowledge base is for."""

    def write(self, kb: KnowledgeBase, section: SectionWriter) -> None:
        section.put(self.field, kb.description)

    def read(self, kb: KnowledgeBase, section: SectionReader) -> str:
        return check_text(section.take(self.field, ""), "description")

    def lines(self, kb: KnowledgeBase) -> Lines:
        return {self.field: kb.description}


class Exclusions(Part):
    """The terms that term extraction leaves out."""

    def to_snapshot(self, terms: tuple[str, ...]) -> list[str]:
        return sorted(terms)

    def from_snapshot(self, stored: list[str]) -> tuple[str, ...]:
        return tuple(stored)

    def write(self, kb: KnowledgeBase, section: SectionWriter) -> None:
        section.put(self.field, sorted(kb.exclusions, key=key))

    def read(self, kb: KnowledgeBase, section: SectionReader) -> tuple[str, ...]:
        terms = [entered(term, "term") for term in section.take(self.field, [])]
        terms_by_key = {key(term): term for term in terms}
        return tuple(terms_by_key.values())

    def lines(self, kb: KnowledgeBase) -> Lines:
        return dict.fromkeys(kb.exclusions, "excluded")

    def items(self, terms: tuple[str, ...]) -> Items:
        return dict.fromkeys(terms, True)

    def from_items(self, items: Items) -> tuple[str, ...]:
        return tuple(items)
