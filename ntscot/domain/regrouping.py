"""The clusters as a person wants them, whatever the judge has said."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from ntscot.domain.clusters import representative_day
from ntscot.domain.state import Cluster, RunState


def regrouped(state: RunState) -> list[Cluster]:
    """Groups are kept, an edited summary dates its cluster, and a pinned day keeps its reports."""
    summaries, clusters = state.summaries, state.clusters
    edited = [n for n in summaries if state.readings[n].has_edited_summary]

    def as_cluster(members: Collection[int]) -> Cluster:
        dating = [n for n in edited if n in members][:1] or members
        day = representative_day(summaries[n].day for n in dating)
        return Cluster(day=day, members=sorted(members))

    def set_apart(members: Collection[int]) -> list[Cluster]:
        found = [as_cluster(members)]
        for one in clusters:
            if rest := [n for n in one.members if n not in members and n in summaries]:
                found.append(one if rest == one.members else as_cluster(rest))
        return sorted(found, key=lambda one: one.members[0])

    groups = defaultdict(set)
    for n in summaries:
        if (group := state.readings[n].group) is not None:
            groups[group].add(n)
    for members in groups.values():
        clusters = set_apart(members)
    for n in edited:
        others = members_with(n, clusters)
        clusters = set_apart([m for m in others if m == n or (m in summaries and m not in edited)])
    for day in state.pinned:
        reports = [n for n, summary in summaries.items() if summary.day == day]
        if not reports or any(one.day == day for one in clusters):
            continue
        if free := [n for n in reports if state.readings[n].group is None]:
            clusters = set_apart([n for n in members_with(free[0], clusters) if n in free])
            continue
        # A person's group stays whole. It takes the day, unless a person has given it another.
        held = next(one for one in clusters if reports[0] in one.members)
        if held.day not in state.pinned and not set(edited) & set(held.members):
            moved = Cluster(day=day, members=held.members)
            clusters = [moved if one is held else one for one in clusters]
    return clusters


def members_with(member: int, clusters: Sequence[Cluster]) -> list[int]:
    return next((one.members for one in clusters if member in one.members), [member])
