"""Parsing XML that may come from anywhere."""

from pathlib import Path
from typing import Any, NoReturn
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from ..errors import TriplesError

MAX_DEPTH = 100


def parse_xml(content: bytes, path: Path) -> Element:
    """The root element. Nothing is fetched, and a file that declares entities is refused."""
    builder, parser, depth = TreeBuilder(), expat.ParserCreate(), 0

    def refuse(reason: str) -> NoReturn:
        raise TriplesError(f"{path}, line {parser.CurrentLineNumber}: {reason}")

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        if (depth := depth + 1) > MAX_DEPTH:
            refuse(f"the XML is nested more than {MAX_DEPTH} levels deep; flatten it")
        builder.start(tag, attributes)

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1
        builder.end(tag)

    def entity(name: str, *_: Any) -> None:
        refuse(f"the XML entity {name!r} is not read, for safety; write its text out")

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = builder.data
    parser.EntityDeclHandler = parser.SkippedEntityHandler = entity
    try:
        parser.Parse(content, True)
    except TriplesError:
        raise
    except (expat.ExpatError, ValueError, LookupError) as error:
        reason = str(error).partition(": line")[0]
        refuse(f"not well-formed XML ({reason}); correct it, and save it as UTF-8")
    return builder.close()
