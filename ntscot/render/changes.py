"""What an update or a fork changed, as plain text."""

from collections.abc import Sequence

from ntscot.domain.timeline import Changes, Entry, Sentence
from ntscot.render.common import counted, hanging, with_remarks


def changes_as_text(changes: Changes, unchanged: Sequence[Entry] = ()) -> str:
    def lines(mark: str, sentences: Sequence[Sentence]) -> list[str]:
        return [hanging(f"  {mark} ", with_remarks(sentence)) for sentence in sentences]

    by_day = {
        **{one.date: ("added", lines("+", one.sentences)) for one in changes.added},
        **{
            c.date: ("changed", lines("-", c.before) + lines("+", c.after)) for c in changes.changed
        },
        **{one.date: ("dropped", lines("-", one.sentences)) for one in changes.dropped},
    }
    by_day |= {one.date: ("the same", lines(" ", one.sentences)) for one in unchanged}
    counts = f"{len(changes.added)} added, {len(changes.changed)} changed, "
    counts += f"{len(changes.dropped)} dropped"
    if changes.against:
        text = [f"Against run {changes.against}: {counts}, {len(changes.unchanged)} the same."]
    else:
        text = [f"Changes from {counted(changes.new_articles, 'new article')}: {counts}."]
    for day, (kind, sentences) in sorted(by_day.items()):
        text += [f"{day} {kind}", *sentences]
    return "\n".join(text)
