"""CSV for spreadsheets, with one row for each sentence."""

import csv
import io
import re

from ntscot.domain.timeline import Timeline
from ntscot.render.common import DATE_INFERRED, MARKS, one_line, sources_by_id, web_link

_COLUMNS = (
    "date sentence origin reports dating quote headline outlet published url article_id "
    "date_inferred"
)
# Without it, Excel reads the file in the machine's legacy encoding.
_BYTE_ORDER_MARK = "\ufeff"
# Where the list separator is a semicolon, Excel starts a new cell at each one.
_FORMULA = re.compile(r'(?:^|(?<=;))(?=[ "]*[-=+@－＝＋＠])')


def as_csv(timeline: Timeline) -> str:
    sources = sources_by_id(timeline)
    table = io.StringIO()
    writer = csv.writer(table)
    writer.writerow(_COLUMNS.split())
    for entry in timeline.entries:
        for sentence in entry.sentences:
            cited = [sources[citation.article_id] for citation in sentence.citations]
            writer.writerow(
                [
                    entry.date,
                    _cell(sentence.text),
                    MARKS.get(sentence.origin, sentence.origin),
                    sentence.reports,
                    _cell(sentence.dating),
                    _cell(*(citation.quote for citation in sentence.citations)),
                    _cell(*(source.title for source in cited)),
                    _cell(*(source.source for source in cited)),
                    _cell(*(str(source.published) for source in cited)),
                    _cell(*(web_link(source) for source in cited)),
                    _cell(*(source.id for source in cited)),
                    DATE_INFERRED * sentence.date_inferred,
                ]
            )
    return _BYTE_ORDER_MARK + table.getvalue()


def _cell(*lines: str) -> str:
    return "\n".join(_FORMULA.sub("'", one_line(line)) for line in lines)
