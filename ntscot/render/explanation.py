"""A day's explanation, for a terminal."""

from collections.abc import Iterator

from ntscot.domain.explanation import Explanation, Mention, Read
from ntscot.render.common import hanging, marked, remarks

_MENTIONS_SHOWN = 10


def explanation_as_text(explanation: Explanation, in_full: bool = False) -> str:
    return "\n".join(hanging(*line) for line in _lines(explanation, in_full)) + "\n"


def _lines(found: Explanation, in_full: bool) -> Iterator[tuple[str, str]]:
    yield f"{found.day}  ", found.verdict
    for sentence in found.sentences:
        yield "", ""
        yield "  ", sentence.text + (f" ({remark})" if (remark := remarks(sentence)) else "")
        yield "  dated: ", sentence.dating
    yield "", ""
    if score := found.score:
        parts = f"saliency {score.saliency:.2f}, prominence {score.prominence:.2f}"
        yield "", f"Score {score.score:.2f} ({parts}), rank {found.rank} of {found.ranked} days."
    else:
        yield "", f"Not ranked (saliency {found.saliency:.2f})."
    yield "", f"Articles on the topic published that day: {found.articles_published}."
    if found.milestone_odds:
        yield "", ""
        yield "", "Weighed by the model, with its log-odds of a milestone"
    for text, odds in found.milestone_odds.items():
        yield f"  {odds:+5.1f}  ", text
    for event in found.clusters:
        yield "", ""
        fate = "chosen" if event.is_chosen else "not chosen"
        yield "", f"Cluster {event.number}, dated {event.day}: {fate}"
        for passage in event.passages:
            yield from _passage(passage)
    if found.dropped:
        yield "", ""
        yield "", "Read, and found to have no event"
        for passage in found.dropped:
            yield from _passage(passage)
    shown = found.mentions if in_full else found.mentions[:_MENTIONS_SHOWN]
    if shown:
        rest = "; --all lists the rest" if len(shown) < len(found.mentions) else ""
        yield "", ""
        yield "", f"Mentions, best first ({len(found.mentions)}{rest})"
    for mention in shown:
        yield from _mention(mention)


def _passage(passage: Read) -> Iterator[tuple[str, str]]:
    summary = marked(passage.summary or "", passage.origin)
    yield "  - ", f"{summary} [{passage.article_id}, passage {passage.number}]"
    if passage.elements:
        yield "    elements: ", passage.elements
    for words in passage.cut:
        yield "    cut: ", f"“{words}”"
    for error in passage.rejected:
        yield "    reply rejected: ", error


def _mention(mention: Mention) -> Iterator[tuple[str, str]]:
    yield "  - ", f"{mention.quote} [{mention.article_id}, {mention.published}]"
    fate = "rejected" if mention.is_rejected else "read" if mention.was_read else "not read"
    faults = f": {'; '.join(mention.faults)}" if mention.faults else ""
    yield "    ", f"{fate}, weight {mention.weight:.2f}{faults}"
