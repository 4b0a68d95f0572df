"""The words of a piece of HTML."""

import re
from typing import Any

_BLOCKS = "p div br li tr h1 h2 h3 h4 h5 h6 blockquote section article pre ul ol table".split()
_NOT_THE_STORY = "script style figure figcaption aside noscript iframe head".split()
_FRAGMENT = re.compile(r"\s*<(?:p|div|h\d|figure|aside|article|section|html|body|img|ul|a)[\s>]")


def is_html(text: str) -> bool:
    """Not a text that merely has a tag in it."""
    return bool(_FRAGMENT.match(text))


def text_of_html(html: str) -> str:
    import lxml.html

    parser = lxml.html.HTMLParser(encoding="utf-8", huge_tree=True)
    return text_of_tree(
        lxml.html.fromstring(f"<div>{html}</div>".encode(errors="replace"), parser=parser)
    )


def text_of_tree(tree: Any) -> str:
    """A paragraph for each block."""
    from lxml import etree

    parts, walk = [], etree.iterwalk(tree, events=("start", "end", "comment"))
    for event, element in walk:
        parts.append("\0" if element.tag in _BLOCKS else " " * (element.tag == "td"))
        if event != "start":
            parts.append(element.tail or "")
        elif element.tag in _NOT_THE_STORY:
            walk.skip_subtree()
        else:
            parts.append(element.text or "")
    return "\n\n".join(filter(None, (" ".join(p.split()) for p in "".join(parts).split("\0"))))
