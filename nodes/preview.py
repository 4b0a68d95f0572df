"""The timeline as it stands while the model works, for those who watch."""

from collections.abc import Iterable
from datetime import date
from functools import cached_property

from ntscot.domain.admission import admitted, as_entries
from ntscot.domain.choice import choose_events, saliency_of
from ntscot.domain.clusters import one_each
from ntscot.domain.corpus import Corpus
from ntscot.domain.events import DraftTimeline, Listener, Progress, RefinedEntry
from ntscot.domain.state import CheckedSummary, Elements, RunState, Summary
from ntscot.domain.timeline import Entry, Sentence
from ntscot.wording import Wording

Line = tuple[date, Sentence]


class Preview:
    """Follows one step's calls. What it shows has passed the same last check as a timeline."""

    def __init__(
        self, step: str, state: RunState, corpus: Corpus, wording: Wording, tell: Listener
    ) -> None:
        self._step, self._state, self._corpus = step, state, corpus
        self._wording, self._tell = wording, tell

    def waiting(self, calls: int) -> None:
        self._tell(DraftTimeline(entries=self._entries(self._lines.values())))
        self.counted(0, calls)

    def counted(self, done: int, calls: int) -> None:
        self._tell(Progress(step=self._step, done=done, total=calls))

    def answered(self, item: int, answer: object) -> None:
        """`item` is the position of a reading or of a chunk, and the answer's type tells which."""
        state = self._state
        if isinstance(answer, Sentence):
            self._refine(state.chunks[item].draft, answer)
        elif isinstance(answer, Elements | Summary | CheckedSummary) and item in self._lines:
            passage = state.readings[item].passage
            found = (
                self._wording.summary(passage, answer) if isinstance(answer, Elements) else answer
            )
            found = found.summary if isinstance(found, CheckedSummary) else found
            if isinstance(found, Summary) and found.day == self._lines[item][0]:
                self._refine(item, found.sentence)

    def _refine(self, key: int, sentence: Sentence) -> None:
        day, _ = self._lines[key]
        self._lines[key] = day, sentence
        for entry in self._entries(line for line in self._lines.values() if line[0] == day):
            self._tell(RefinedEntry(entry=entry))

    def _entries(self, lines: Iterable[Line]) -> list[Entry]:
        return as_entries((day, admitted(sentence, day, self._corpus)) for day, sentence in lines)

    @cached_property
    def _lines(self) -> dict[int, Line]:
        """By draft during Causal-CoT, and before it by reading."""
        state, corpus = self._state, self._corpus
        if state.chunks:
            drafted = {
                n: (d.cluster.day, d.summaries[0])
                for n, d in enumerate(state.drafts)
                if d.summaries
            }
            return drafted | {one.draft: (one.day, one.best) for one in reversed(state.chunks)}
        clusters, summaries = one_each(state.readings), state.summaries
        chosen = choose_events(clusters, saliency_of(clusters, state, corpus), state, corpus)
        return {n: (one.day, summaries[n].sentence) for one in chosen.clusters for n in one.members}
