"""What a run knows between two steps. Articles stay in the run store; this holds spans of them."""

from collections import defaultdict
from collections.abc import Callable, Container, Mapping, Sequence
from datetime import date
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from ntscot.domain.settings import Method
from ntscot.domain.timeline import Entry, OmittedDate, Sentence, Timeline, Usage

MAX_ATTEMPTS = 2

# As a key. Stream events hold the state as it is, and LangServe can send only text keys.
IsoDay = Annotated[str, AfterValidator(lambda day: date.fromisoformat(day).isoformat())]
PassageKind = Literal["event", "preview", "comment", "background"]
ReadingStep = Literal["elements", "summary"]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


Changes = dict[int, Mapping[str, object]]


def revised[Item: Record](
    items: Sequence[Item], changes: Mapping[int, Mapping[str, object]]
) -> list[Item]:
    """The items, with new field values for those at the given positions."""
    return [
        item.model_copy(update=changes[n]) if n in changes else item for n, item in enumerate(items)
    ]


class Attempt(Record):
    """A raw reply. `error` is set once it has been checked and found invalid.

    `odds` are the model's log-odds of "yes" against "no", if they were asked for and given.
    """

    question: str
    text: str
    truncated: bool = False
    odds: float | None = None
    number: int = 1
    error: str | None = None

    @property
    def deserves_retry(self) -> bool:
        return self.error is not None and self.number < MAX_ATTEMPTS


class Call(Record):
    """A question that a step put. It has no `usage` if the store had the reply."""

    prompt: str
    reply: Attempt
    usage: Usage | None = None


class StepLog(Record):
    """What the last step did. `rejections` says, by question, what was wrong with a reply."""

    node: str = ""
    seconds: float = 0
    calls: list[Call] = []
    rejections: dict[str, str] = {}
    notes: list[str] = []


class TopicSeeds(Record):
    """The articles that define a topic's story. `notice` is a message for the user."""

    article_ids: tuple[str, ...]
    is_semantic: bool
    is_covered: bool
    notice: str | None = None


class Passage(Record):
    """A span of an article, with its day's `prominence` under the fitted scorer.

    `gist` gives, for the stem of each of its words, the chance that an editor would use it.
    If it `includes_headline`, the article's headline precedes the span, which may then be empty.
    """

    article_id: str
    start: int
    end: int
    day: date
    prominence: float = 0
    gist: dict[str, float] = {}
    includes_headline: bool = False

    @property
    def place(self) -> tuple[str, int, int]:
        return self.article_id, self.start, self.end


class Elements(Record):
    """The five news elements, as words. None was not asked for. An empty `event` means no event.

    Under grounded wording the same response gives the passage's `kind` and a `proposed_summary`.
    """

    event: str | None = None
    entity: str | None = None
    location: str | None = None
    date: str | None = None
    result: str | None = None
    kind: PassageKind | None = None
    proposed_summary: str | None = None

    @property
    def facts(self) -> str:
        return " ".join(filter(None, (self.entity, self.event, self.result)))

    def as_line(self) -> str:
        stated = (self.entity, self.event, self.location, self.date, self.result)
        return "; ".join(dict.fromkeys(filter(None, stated)))


class Summary(Record):
    day: date
    sentence: Sentence


class CheckedSummary(Record):
    """A passage's summary, or None if it has no event, and why the model's own was rejected."""

    summary: Summary | None
    rejection: str | None = None


class Reading(Record):
    """One passage on its way through Element-CoT. Its summary starts as a quotation.

    `rejected` says what was wrong with each of the model's invalid replies. Readings with
    the same `group` are one cluster, because a person said so. If it `has_alternative` and gives
    its day no event, another article of that day is read.
    """

    passage: Passage
    needs: ReadingStep | None
    summary: Summary | None
    elements: Elements | None = None
    rejected: list[str] = []
    attempt: Attempt | None = None
    edited_elements: list[str] = []
    group: int | None = None
    has_alternative: bool = False

    @property
    def has_edited_summary(self) -> bool:
        return self.summary is not None and self.summary.sentence.origin == "edited"

    @property
    def is_edited(self) -> bool:
        return bool(self.edited_elements) or self.has_edited_summary or self.group is not None

    def with_prominence(self, prominence: float) -> Reading:
        passage = self.passage.model_copy(update={"prominence": prominence})
        return self.model_copy(update={"passage": passage})


def extended(readings: Sequence[Reading], more: Sequence[Reading]) -> list[Reading]:
    """A passage that a person has worked on is not read a second time."""
    edited = {reading.passage.place for reading in readings if reading.is_edited}
    return [*readings, *(reading for reading in more if reading.passage.place not in edited)]


class Pair(Record):
    """Two readings, by position, whose summaries are alike."""

    earlier: int
    later: int
    similarity: float


class Cluster(Record):
    """The readings, by position, that report one event."""

    day: date
    members: list[int]


class DateScore(Record):
    day: date
    saliency: float
    prominence: float
    score: float


class Option(Record):
    """An entry that a day could get, and what would then be read for the day."""

    text: str
    merit: float
    readings: list[Reading]


class Lead(Record):
    """A shortlisted day with its options, the one that code ranks best first."""

    score: DateScore
    options: list[Option] = Field(min_length=1)

    @property
    def best(self) -> Option:
        return self.options[0]

    @property
    def others(self) -> list[Option]:
        return self.options[1:]


class CausalLink(Record):
    """`source` is the position, in its chunk, of the summary that states the cause."""

    source: int
    cause: str
    effect: str


class Draft(Record):
    """A chosen cluster's summaries, which Causal-CoT reduces to one, and the links it found."""

    cluster: Cluster
    summaries: list[Sentence]
    links: list[CausalLink] = []

    @property
    def distinct(self) -> list[Sentence]:
        by_text: dict[str, Sentence] = {}
        for summary in self.summaries:
            by_text.setdefault(summary.text, summary)
        return list(by_text.values())


class Chunk(Record):
    """At most M_B summaries of one draft, on their way through Causal-CoT."""

    draft: int
    day: date
    summaries: list[Sentence]
    preliminary: Sentence | None = None
    links: list[CausalLink] = []
    attempt: Attempt | None = None

    @property
    def best(self) -> Sentence:
        return self.preliminary or self.summaries[0]


class RunState(Record):
    """A node takes one of these, and returns one with only the fields that it changes."""

    run_id: str = ""
    corpus: str = ""
    subject: str = ""
    method: Method = Method()
    seeds: TopicSeeds | None = None
    listed_dates: list[OmittedDate] = []
    pinned: list[date] = []
    dropped: list[date] = []
    approved: list[date] = []
    rounds: int = 0
    more_to_read: bool = False
    leads: list[Lead] = []
    milestone_odds: dict[IsoDay, dict[str, float]] = {}
    readings: list[Reading] = []
    pairs: list[Pair] = []
    clusters: list[Cluster] = []
    saliency: dict[IsoDay, float] = {}
    ranking: list[DateScore] = []
    drafts: list[Draft] = []
    chunks: list[Chunk] = []
    entries: list[Entry] = []
    set_aside: dict[str, str] = {}
    usage: Usage = Usage()
    log: StepLog = StepLog()
    timeline: Timeline | None = None

    @property
    def missing_dates(self) -> int:
        return self.method.dates - len(self.entries)

    @property
    def rounds_renewed(self) -> int:
        """An edit may leave a date to be replaced, so the bound on rounds starts again."""
        return min(self.rounds, 1)

    @property
    def unread_pins(self) -> set[date]:
        """The pinned days that have no summary."""
        return set(self.pinned) - {summary.day for summary in self.summaries.values()}

    @property
    def has_day_to_retry(self) -> bool:
        latest = {reading.passage.day: reading for reading in self.readings}
        settled = {*self.dropped, *(summary.day for summary in self.summaries.values())}
        settled |= {reading.passage.day for reading in self.readings if reading.is_edited}
        return any(one.has_alternative for day, one in latest.items() if day not in settled)

    @property
    def unreviewed_days(self) -> set[date]:
        days = {draft.cluster.day for draft in self.drafts if self.method.review}
        return days - {*self.approved, *self.pinned}

    @property
    def summaries(self) -> dict[int, Summary]:
        return {n: reading.summary for n, reading in enumerate(self.readings) if reading.summary}

    @property
    def reading_attempts(self) -> dict[int, Attempt | None]:
        return {n: reading.attempt for n, reading in enumerate(self.readings)}

    @property
    def chunk_attempts(self) -> dict[int, Attempt | None]:
        return {n: chunk.attempt for n, chunk in enumerate(self.chunks)}

    def with_rejections(self, errors: Mapping[int, str]) -> list[Reading]:
        noted = {n: {"rejected": [*self.readings[n].rejected, e]} for n, e in errors.items()}
        return revised(self.readings, noted)

    def needing(self, step: ReadingStep) -> dict[int, Reading]:
        return {n: reading for n, reading in enumerate(self.readings) if reading.needs == step}

    def chunk_questions[Asked](self, ask: Callable[[Chunk], Asked | None]) -> dict[int, Asked]:
        """A chunk of one summary has nothing to merge, and passes through unasked."""
        several = {n: chunk for n, chunk in enumerate(self.chunks) if len(chunk.summaries) > 1}
        return {n: question for n, chunk in several.items() if (question := ask(chunk))}

    def drafts_after(
        self, edits: Mapping[int, Sentence], unfinished: Container[int] = ()
    ) -> list[Draft]:
        """The drafts with one summary in place of each finished chunk's several."""
        merged, links = defaultdict(list), defaultdict[int, list[CausalLink]](list)
        for n, chunk in enumerate(self.chunks):
            if n not in unfinished:
                merged[chunk.draft].append(edits.get(n, chunk.best))
                links[chunk.draft] += chunk.links
        changes: Changes = {
            n: {"summaries": found, "links": self.drafts[n].links + links[n]}
            for n, found in merged.items()
        }
        return revised(self.drafts, changes)
