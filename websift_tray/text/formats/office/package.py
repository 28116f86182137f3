"""The parts of a ZIP-based file, and the relations between those of Office."""

import io
import posixpath
import re
import zipfile
from collections.abc import Callable, Mapping
from typing import NamedTuple
from urllib.parse import unquote

from lxml import etree

from websift_tray.text.formats.containers import part_name

Element = etree._Element

_STRICT = re.compile(rb"(xmlns(?::\w+)?=[\"']http://)purl\.oclc\.org/ooxml/(\w+)/")
_RELATIONS = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"


class Relation(NamedTuple):
    kind: str
    target: str  # A part's path, or an address outside the file.
    is_external: bool = False


def name_of(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def attribute(element: Element | None, name: str, default: str = "") -> str:
    """By its name alone, in whatever namespace."""
    for key, value in () if element is None else element.items():
        if key.rpartition("}")[2] == name:
            return value
    return default


def parse_xml(source: bytes) -> Element:
    parser = etree.XMLParser(
        resolve_entities=False, huge_tree=True, remove_comments=True, remove_pis=True
    )
    return etree.fromstring(source.lstrip(), parser)


def parse_text(text: str) -> Element:
    """XML that is decoded already, whatever it declares."""
    return parse_xml(re.sub(r"\A\s*<\?xml[^>]*>", "", text).encode("utf-8", "replace"))


class Package:
    """Part names are matched as Office matches them: in any case, and with either slash."""

    def __init__(self, source: bytes | Mapping[str, bytes]) -> None:
        """From an archive, or from its parts."""
        self._read: Callable[[str], bytes]
        if isinstance(source, bytes):
            archive = zipfile.ZipFile(io.BytesIO(source))
            self._read, names = archive.read, archive.namelist()
        else:
            self._read, names = source.__getitem__, list(source)
        self._names = {part_name(name).lower(): name for name in names}
        self._relations: dict[str, dict[str, Relation]] = {}

    def __contains__(self, path: str) -> bool:
        return path.lower() in self._names

    def read(self, path: str) -> bytes:
        """Empty if there is no such part."""
        return self._read(self._names[path.lower()]) if path in self else b""

    def xml(self, path: str) -> Element:
        """Strict Open XML differs only in its namespaces. A missing part has no children."""
        source = self.read(path) or b"<missing/>"
        if b"purl.oclc.org" in source:
            source = _STRICT.sub(rb"\1schemas.openxmlformats.org/\2/2006/", source)
        return parse_xml(source)

    def main_part(self, usual: str) -> str:
        return next((path for path in self.parts("", "officeDocument") if path in self), usual)

    def relations(self, part: str) -> dict[str, Relation]:
        if part not in self._relations:
            folder, name = posixpath.split(part)
            found = self._relations[part] = {}
            for each in self.xml(posixpath.join(folder, "_rels", f"{name}.rels")):
                target, is_external = each.get("Target", ""), each.get("TargetMode") == "External"
                if not is_external:
                    target = posixpath.join("/", folder, target.replace("\\", "/"))
                    target = posixpath.normpath(target).lstrip("/")
                    target = target if target in self else unquote(target)
                kind = each.get("Type", "").rpartition("/")[2]
                found[each.get("Id", "")] = Relation(kind, target, is_external)
        return self._relations[part]

    def parts(self, part: str, kind: str) -> list[str]:
        related = self.relations(part).values()
        return [each.target for each in related if each.kind == kind and not each.is_external]

    def first(self, part: str, kind: str) -> Element:
        return self.xml(next(iter(self.parts(part, kind)), ""))

    def target(self, part: str, element: Element | None, key: str = "id") -> str:
        """The part or address that an element of `part` refers to."""
        name = "" if element is None else element.get(_RELATIONS + key, "")
        return self.relations(part).get(name, Relation("", "")).target if name else ""

    def address(self, part: str, element: Element | None) -> str:
        target = self.target(part, element)
        return target if "://" in target else ""


def refers_elsewhere(element: Element) -> bool:
    return any(key.startswith(_RELATIONS) for key in element.keys())  # noqa: SIM118
