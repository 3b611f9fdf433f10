"""A section of a repository's docs: a heading, and the text up to the next one."""

from dataclasses import dataclass
from urllib.parse import quote

from .document import Document


@dataclass(frozen=True, slots=True)
class Section(Document):
    """Its title is the heading as plain text, and its body is the page's own Markdown or reStructuredText."""

    kind = "docs"

    path: str = ""  # of its page, in the repository
    anchor: str = ""  # the id that the heading was given, or else `slug`; empty before the first heading
    slug: str = ""  # the anchor that GitHub makes of the heading
    aliases: tuple[str, ...] = ()  # other ids that lead here
    parents: tuple[str, ...] = ()  # the headings above it, the page's title first
    route: str = ""  # where the page's front matter puts it on the published site

    @property
    def key(self) -> str:
        return f"{self.path}#{self.anchor}" if self.anchor else self.path

    @property
    def page(self) -> str:
        return f"blob/HEAD/{quote(self.path)}" + (f"#{quote(self.slug)}" if self.slug else "")

    @property
    def full_title(self) -> str:
        """With its page's title, as a heading such as "Usage" says little alone."""
        return f"{self.parents[0]}: {self.title}" if self.parents else self.title
