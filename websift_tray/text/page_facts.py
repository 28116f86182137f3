"""When a page was written, by whom, and where it goes on. Light enough for the tray to import."""

from dataclasses import asdict, dataclass, fields

from websift_tray.text.document import Document


@dataclass(frozen=True, slots=True)
class PageFacts:
    published: str | None = None
    updated: str | None = None
    author: str | None = None
    next_url: str | None = None
    paging: str | None = None
    state: str | None = None

    @classmethod
    def of(cls, document: Document) -> "PageFacts":
        return cls(*(getattr(document, each.name) for each in fields(cls)))

    def line(self) -> str:
        """What the model sees; empty when nothing is known."""
        parts = (
            self.state and f"state: {self.state}",
            self.published and f"published {self.published}",
            self.updated != self.published and self.updated and f"updated {self.updated}",
            self.author and f"by {self.author}",
            self.paging and f"page {self.paging}",
            self.next_url and f"next page: {self.next_url}",
        )
        line = " · ".join(part for part in parts if part)
        return line[:1].upper() + line[1:]

    def fields(self) -> dict[str, str | None]:
        """The result's fields, each None when unknown."""
        return asdict(self)
