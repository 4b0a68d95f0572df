"""A timeline in few tokens, for a model to read."""

from ntscot.domain.timeline import Timeline
from ntscot.render.common import describe, mark_sentence, one_line, sources_by_id, web_link


def as_brief(timeline: Timeline) -> str:
    """Each article is numbered once. Each item is one line, so no text can pose as another."""
    cited = dict.fromkeys(citation.article_id for citation in timeline.citations)
    numbers = {article: number for number, article in enumerate(cited, 1)}
    lines = []
    for entry in timeline.entries:
        for sentence in entry.sentences:
            marks = dict.fromkeys(f"[{numbers[one.article_id]}]" for one in sentence.citations)
            lines.append(f"{entry.date}: {mark_sentence(sentence)} {''.join(marks)}")
    lines += filter(None, [timeline.caveats, "Sources:" if cited else None])
    sources = sources_by_id(timeline)
    lines += [f"[{n}] {describe(sources[id])} {web_link(sources[id])}" for id, n in numbers.items()]
    return "\n".join(map(one_line, lines))
