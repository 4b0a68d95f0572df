"""How one timeline differs from another."""

from collections.abc import Sequence

from ntscot.domain.timeline import ChangedEntry, Changes, Entry


def changes_between(
    before: Sequence[Entry],
    after: Sequence[Entry],
    new_articles: int = 0,
    against: str | None = None,
) -> Changes:
    """An entry has changed if its words have. One more report of its event is no change."""
    old, new = ({entry.date: entry for entry in entries} for entries in (before, after))
    same = [day for day in new if day in old and set(old[day].texts) == set(new[day].texts)]
    return Changes(
        against=against,
        new_articles=new_articles,
        added=[entry for entry in after if entry.date not in old],
        changed=[
            ChangedEntry(date=day, before=old[day].sentences, after=entry.sentences)
            for day, entry in new.items()
            if day in old and day not in same
        ],
        dropped=[entry for entry in before if entry.date not in new],
        unchanged=same,
    )
