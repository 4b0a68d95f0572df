"""Markdown, with each quotation in a footnote."""

import re
from html import escape

from ntscot.domain.timeline import Source, Timeline
from ntscot.render.common import (
    OMITTED_HEADING,
    describe,
    number_citations,
    one_line,
    remarks,
    web_link,
)

# A dash or a plus opens a list only at the start of a line.
_MARKUP = re.compile(r"[\\`*_\[\]{}|~$#!]|^[-+]")
_LIST_NUMBER = re.compile(r"^(\d+)([.)](?: |$))")
# A backslash does not stop every autolink, so an invisible character splits each address.
_AUTOLINK = re.compile(r"(?<=:)(?=//)|(?<=www)(?=\.)|(?<=@)", re.IGNORECASE)
_WORD_JOINER = "&#8288;"


def as_markdown(timeline: Timeline) -> str:
    citations = number_citations(timeline)
    blocks = [f"# {_escaped(timeline.topic)}"]
    items = []
    for entry in timeline.entries:
        sentences = [
            _escaped(sentence.text)
            + (f" *({remark})*" if (remark := remarks(sentence)) else "")
            + "".join(f"[^{citations[citation][0]}]" for citation in sentence.citations)
            for sentence in entry.sentences
        ]
        items.append(f"- **{entry.date}** {' '.join(sentences)}")
    blocks += ["\n".join(items), _escaped(timeline.caveats)]
    if timeline.omitted_dates:
        omitted = (f"- {one.date}: {_escaped(one.headline)}" for one in timeline.omitted_dates)
        blocks += [f"## {OMITTED_HEADING}", "\n".join(omitted)]
    for citation, (number, source) in citations.items():
        blocks.append(f"[^{number}]: “{_escaped(citation.quote)}” {_link(source)}")
    return "\n\n".join(filter(None, blocks)) + "\n"


def _escaped(text: str) -> str:
    text = _MARKUP.sub(r"\\\g<0>", escape(one_line(text), quote=False))
    return _AUTOLINK.sub(_WORD_JOINER, _LIST_NUMBER.sub(r"\1\\\2", text))


def _link(source: Source) -> str:
    label = _escaped(describe(source))
    return f"[{label}]({escape(url)})" if (url := web_link(source)) else label
