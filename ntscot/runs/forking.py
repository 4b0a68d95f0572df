"""A new run from any step of another, which goes back only as far as its edits reach."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from ntscot.domain.errors import InputError, validated
from ntscot.domain.prompt_texts import PROMPT_USES
from ntscot.domain.review import with_days
from ntscot.domain.run import Fork, Run, new_run_id
from ntscot.domain.settings import PACE_SETTINGS, Method, Settings
from ntscot.domain.state import RunState, StepLog
from ntscot.domain.steps import NODES, has_passed, rewound
from ntscot.models.chat import ChatModel
from ntscot.nodes.services import Services
from ntscot.runs.edits import Editor, Edits
from ntscot.runs.runner import OBJECT_SETTINGS, Runner
from ntscot.runs.thread import At, Moment, RunThread
from ntscot.wording import wording_for

_START = "select_passages"
# The first node that depends on a setting, where that is not the start.
_FIRST_READ_BY = {
    "neighbours": "retrieve",
    "triage": "judge_same_event",
    "chunk_size": "rank_dates",
    "merging": "rank_dates",
    "review": "rank_dates",
}
# These also choose what is read, unless everything is.
_RANKING = {"alpha", "dates", "sentences", "start", "end", "depth", "scorer", "weights"}
_MODELS = {*Settings.model_fields, "llm"} - {*Method.model_fields, "embeddings"}


def fork(
    runner: Runner,
    run_id: str,
    at: At,
    fork_id: str | None,
    changes: Mapping[str, Any],
    new_objects: Collection[str] = (),
) -> Run:
    """`changes` are edits and settings. `new_objects` names those that `runner` brings."""
    run, fork_id = runner.stored(run_id), fork_id or new_run_id()
    edits, options = _edits_and_options(changes)
    with runner.store.working_on(fork_id), runner.thread(run) as original:
        runner.make_room_for(fork_id)
        moment = original.after(at)
        old = _settings_at(moment.state, run)
        new = old.continued(**options)
        changed = {*new_objects, *(name for name, value in new if value != getattr(old, name))}
        changed -= PACE_SETTINGS
        if at is not None and changed & _MODELS:  # another model takes over from that step
            changed -= _MODELS
            if not (moment.upcoming or changed or edits.first_affected):
                raise InputError(f"Step {moment.step} is the last: a model has nothing to do.")
        nodes = [*edits.first_affected, *_first_affected(changed, old, new)]
        node = min(nodes, key=NODES.index, default=None)
        model = ChatModel(new, runner.llm) if changed & _MODELS else None
        method = new.method().with_depth(_depth_for_each_sentence(moment.state.method, model))
        edited = _edited(moment, method, edits, node, original.services)
        notes = [*edits.notes(), *new.differences_from(old), *(f"a new {o}" for o in new_objects)]
        kept_objects = (one for one in run.own_models if not OBJECT_SETTINGS[one] & options.keys())
        forked = Run(
            id=fork_id,
            topic=run.topic,
            corpus=moment.state.corpus,
            settings=new,
            own_models=sorted({*kept_objects, *new_objects}),
            breakpoints=run.breakpoints,
            forked_from=Fork(run_id=run.id, step=moment.step, notes=notes),
            status="paused" if node or moment.upcoming else "finished",
        )
        with _stored_whole(forked, run, runner) as thread:
            thread.copy_from(original, moment.step)
            if node:
                upcoming = node if has_passed(node, moment.upcoming) else str(moment.upcoming)
                thread.go_to(upcoming, moment.state, edited, StepLog(node="edit", notes=notes))
    return forked


@contextmanager
def _stored_whole(forked: Run, original: Run, runner: Runner) -> Iterator[RunThread]:
    """The record comes last: with it, a fork that lacked its edits could be resumed."""
    try:
        with runner.thread(forked) as thread:
            yield thread
        runner.stored(original.id)  # or it has been deleted, with what the fork needs
        runner.store.save_run(forked)
    except BaseException:
        runner.erase(forked.id)
        raise


def _depth_for_each_sentence(was: Method, new_model: ChatModel | None) -> int:
    return new_model.default_depth if new_model else max(1, (was.depth or 0) // was.sentences)


def _edits_and_options(changes: Mapping[str, Any]) -> tuple[Edits, dict[str, Any]]:
    options = {name: value for name, value in changes.items() if value is not None}
    given = {name: options.pop(name) for name in Edits.model_fields if name in options}
    if isinstance(given.get("elements"), list | tuple):  # the setting of that name
        options["elements"] = given.pop("elements")
    return validated(Edits, given), options


def _settings_at(state: RunState, run: Run) -> Settings:
    """A fork's early steps had the method of its original. A default depth stays a default."""
    method = dict(state.method) | ({} if run.settings.depth else {"depth": None})
    return run.settings.model_copy(update=method).as_given()


def _first_affected(names: set[str], old: Settings, new: Settings) -> Iterator[str]:
    for name in names - {"prompts"}:
        if name in _RANKING and new.reading == "articles":
            yield "build_date_graph"
        else:
            yield _FIRST_READ_BY.get(name, _START) if new.uses_model else _START
    for name, text in new.prompts.items():
        if text != old.prompts.get(name):
            node = PROMPT_USES[name].node
            if has_passed(node, "retrieve") or not new.uses_model:
                yield _START
            else:  # Causal-CoT works on the drafts in place
                yield min(node, "rank_dates", key=NODES.index)


def _edited(
    moment: Moment, method: Method, edits: Edits, node: str | None, services: Services
) -> RunState:
    method.warn_of_unused_prompts()
    state = moment.state.model_copy(update={"method": method})
    if not node:
        return state
    corpus = services.corpora.of(state, services.store)
    state = Editor(state, wording_for(state, corpus, services.entailment)).apply(edits)
    if has_passed(node, moment.upcoming) or node == _START:
        state = rewound(state, node)
    days = with_days(state, edits.pin, edits.drop, corpus)
    return state.model_copy(update=days.model_dump(exclude_unset=True))
