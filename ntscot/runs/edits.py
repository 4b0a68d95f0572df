"""A person's corrections to a run. Each is checked in full before anything is stored."""

import logging
from collections.abc import Collection, Mapping
from datetime import date
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from ntscot.domain.errors import InputError, InvalidReplyError
from ntscot.domain.readings import read_again
from ntscot.domain.regrouping import members_with, regrouped
from ntscot.domain.review import Days
from ntscot.domain.screen import covering, require_names_and_numbers
from ntscot.domain.state import Elements, Reading, RunState, Summary, revised
from ntscot.domain.timeline import Citation, Sentence
from ntscot.domain.variants import ALL_ELEMENTS
from ntscot.wording import Wording

_LONGEST_SUMMARY = 1000

log = logging.getLogger(__name__)


def _one_line(text: str) -> str:
    if not 0 < len(line := " ".join(text.split())) <= _LONGEST_SUMMARY:
        raise ValueError(f"a summary has 1 to {_LONGEST_SUMMARY:,} characters")
    return line


def _one_list_or_many(lists: object) -> object:
    is_flat = isinstance(lists, list | tuple) and lists and isinstance(lists[0], int)
    return [lists] if is_flat else lists


Words = Annotated[str, AfterValidator(_one_line)]
Numbers = Annotated[
    list[Annotated[list[int], Field(min_length=1)]], BeforeValidator(_one_list_or_many)
]


class Edits(BaseModel):
    """`merge` takes the numbers of clusters, and the others those of passages."""

    model_config = ConfigDict(extra="forbid")

    elements: dict[int, Elements] = {}
    summaries: dict[int, Words] = {}
    days: dict[int, date] = {}
    merge: Numbers = []
    split: Numbers = []
    pin: Days = []
    drop: Days = []

    @property
    def first_affected(self) -> list[str]:
        """The first node that depends on each kind of edit."""
        kinds = (kind for kind, edits in self if edits)
        return ["summarize" if kind == "elements" else "build_date_graph" for kind in kinds]

    def notes(self) -> list[str]:
        return [
            *(
                f'passage {n}: {name} is "{words}"'
                for n, elements in self.elements.items()
                for name, words in elements.model_dump(exclude_none=True).items()
            ),
            *(f'passage {n}: the summary is "{text}"' for n, text in self.summaries.items()),
            *(f"passage {n}: the day is {day}" for n, day in self.days.items()),
            *(f"clusters {_listed(numbers)} are merged" for numbers in self.merge),
            *(f"split off: passage {_listed(numbers)}" for numbers in self.split),
            *(f"{day} is pinned" for day in self.pin),
            *(f"{day} is dropped" for day in self.drop),
        ]


class Editor:
    """Applies the edits to passages and clusters, or raises InputError."""

    def __init__(self, state: RunState, wording: Wording) -> None:
        self._before = self.state = state
        self._wording, self._corpus = wording, wording.corpus

    def apply(self, edits: Edits) -> RunState:
        for numbers in edits.merge:
            self._merge(numbers)
        for numbers in edits.split:
            self._split(numbers)
        for n in sorted({*edits.summaries, *edits.days}):
            self._rewrite(n, edits.summaries.get(n), edits.days.get(n))
        for n, elements in edits.elements.items():
            self._set_elements(n, elements)
        self._require_room_for_each_summary()
        if edits.merge or edits.days or edits.elements:
            return self.state.model_copy(update={"rounds": self.state.rounds_renewed})
        return self.state

    def _merge(self, numbers: Collection[int]) -> None:
        clusters = self._before.clusters
        if unknown := [n for n in numbers if not 0 <= n < len(clusters)]:
            raise InputError(f"There is no cluster {unknown[0]}. {_range('clusters', clusters)}")
        if len(set(numbers)) < 2:
            raise InputError("Name two clusters or more to merge.")
        members = {m for n in numbers for m in self._cluster_of(clusters[n].members[0])}
        if len(edited := [n for n in members if self._reading(n).has_edited_summary]) > 1:
            raise InputError(f"Passages {_listed(edited)} each have an edited summary.")
        self._group(members)

    def _split(self, numbers: Collection[int]) -> None:
        whole = {m for n in numbers for m in self._cluster_of(n)}
        if whole != set(self._cluster_of(min(numbers))):
            raise InputError(f"Passages {_listed(numbers)} are not in one cluster.")
        if whole == set(numbers):
            raise InputError(f"The cluster has no other passage than {_listed(numbers)}.")
        self._group(numbers)
        self._group(whole - set(numbers))

    def _rewrite(self, n: int, text: str | None, day: date | None) -> None:
        reading = self._reading(n)
        old = reading.summary
        if day and not self.state.method.covers(day):
            raise InputError(f"Passage {n}: {day} is outside the days asked for.")
        if day and day > (last := max(r.article.published for r in self._corpus.reports.values())):
            raise InputError(f"Passage {n}: {day} is after the last article, of {last}.")
        if text:
            sentence = Sentence(text=text, origin="edited", citations=self._citations(n, text))
        elif old:
            sentence = old.sentence.model_copy(update={"origin": "edited"})
        else:
            raise InputError(f"Passage {n} has no summary to date. Give it one as well.")
        # The sentence stands for its whole cluster, which new words or a new day must not break up.
        if len(members := members_with(n, self.state.clusters)) > 1:
            self._group(members)
        found = (one.day for one in self.state.clusters if n in one.members and len(members) > 1)
        was = next(found, old.day if old else reading.passage.day)
        summary = Summary(day=day or was, sentence=sentence)
        self._revise({n: {"summary": summary, "needs": None, "attempt": None}})
        if day and day != was:
            self._carry_pin(was, day)

    def _carry_pin(self, was: date, day: date) -> None:
        """The articles say little of the new day, so on its own score it would fall out."""
        state = self.state
        vacated = {was} - {cluster.day for cluster in state.clusters}
        pinned, dropped = {*state.pinned, day} - vacated, set(state.dropped) - {day}
        self.state = state.model_copy(update={"pinned": sorted(pinned), "dropped": sorted(dropped)})

    def _citations(self, n: int, text: str) -> list[Citation]:
        reading = self._reading(n)
        report = self._corpus.reports[reading.passage.article_id]
        own = self._wording.sentences_of(reading.passage)
        try:
            require_names_and_numbers(text, f"{report.article.title} {report.article.body}")
        except InvalidReplyError as error:
            log.warning("Passage %d: %s. The summary is kept, and marked as edited.", n, error)
        try:
            return [source.citation for source in covering(text, [*own, *report.sentences])]
        except InvalidReplyError:
            unedited = None if reading.has_edited_summary else reading.summary
            return unedited.sentence.citations if unedited else [own[0].citation]

    def _set_elements(self, n: int, given: Elements) -> None:
        reading, method, wording = self._reading(n), self.state.method, self._wording
        if not (method.uses_model and method.elements):
            raise InputError("This run extracts no elements. Edit the summary instead.")
        if reading.has_edited_summary and given.event != "":
            raise InputError(
                f"Passage {n} has an edited summary, which its elements cannot change."
            )
        changes, text = given.model_dump(exclude_none=True), wording.text_of(reading.passage)
        if unknown := changes.keys() - set(ALL_ELEMENTS):
            raise InputError(
                f"Passage {n}: {min(unknown)} is not one of {', '.join(ALL_ELEMENTS)}."
            )
        try:
            wording.check_elements(changes, text)
        except InvalidReplyError as error:
            raise InputError(f"Passage {n}: {error}.") from None
        if given.date and not wording.pointed_day(reading.passage, given):
            known = ", ".join(f'"{words}"' for words in wording.days_in(reading.passage)) or "none"
            raise InputError(f'Passage {n}: "{given.date}" names no day. Its dates: {known}.')
        # The model's summary followed from the old elements, so it is requested again.
        outdated = {"kind": None, "proposed_summary": None}
        elements = (reading.elements or Elements()).model_copy(update=changes | outdated)
        if elements.event == "" and given.event is None:
            raise InputError(f"Passage {n} was found to have no event. Give its event as well.")
        edited = sorted({*reading.edited_elements, *changes})
        update = {"elements": elements, "edited_elements": edited, "summary": None}
        self._revise({n: dict(read_again(reading.model_copy(update=update), self._corpus, method))})

    def _require_room_for_each_summary(self) -> None:
        edited = {
            n: summary.day
            for n, summary in self.state.summaries.items()
            if self.state.readings[n].has_edited_summary
        }
        for day in set(edited.values()):
            rivals = [n for n in edited if edited[n] == day]
            if len(rivals) > (room := self.state.method.sentences):
                raise InputError(
                    f"Passages {_listed(rivals)} would each have an edited summary for {day}, "
                    f"which has room for {room}. Edit only one, or ask for more sentences."
                )

    def _reading(self, n: int) -> Reading:
        if not 0 <= n < len(self.state.readings):
            raise InputError(f"There is no passage {n}. {_range('passages', self.state.readings)}")
        return self.state.readings[n]

    def _cluster_of(self, n: int) -> list[int]:
        if not self._reading(n).summary:
            raise InputError(f"Passage {n} has no summary, so it is in no cluster.")
        return members_with(n, self.state.clusters)

    def _group(self, members: Collection[int]) -> None:
        label = 1 + max(reading.group or 0 for reading in self.state.readings)
        self._revise({n: {"group": label} for n in members})

    def _revise(self, changes: Mapping[int, Mapping[str, Any]]) -> None:
        state = self.state.model_copy(update={"readings": revised(self.state.readings, changes)})
        self.state = state.model_copy(update={"clusters": regrouped(state)})


def _listed(numbers: Collection[int]) -> str:
    return ", ".join(map(str, sorted(numbers)))


def _range(things: str, items: Collection[object]) -> str:
    return f"The {things} are 0 to {len(items) - 1}." if items else f"That step has no {things}."
