"""A run's steps, and where it stands, for a terminal."""

from collections.abc import Iterator, Sequence

from ntscot.domain.history import Step
from ntscot.domain.review import Review
from ntscot.domain.run import Run
from ntscot.domain.timeline import Usage
from ntscot.render.common import counted, hanging, marked, one_line

_COLUMNS = "STEP NODE SECONDS CALLS STORED PROMPT CACHED WRITTEN RETRIES REJECTED".split()
_ABOVE_COLUMNS = " " * 34 + " replies ".center(13, "-") + "     " + " tokens ".center(26, "-")
_ROW = "{:>4}  {:<19} {:>7} {:>6} {:>6} {:>10} {:>10} {:>8} {:>7} {:>8}"


def history_as_text(
    run: Run, steps: Sequence[Step], upcoming: str | None, review: Review | None
) -> str:
    lines = [f"Run {run.id}: {one_line(run.topic)} ({run.settings.mode} mode)"]
    if fork := run.forked_from:
        edits = "; ".join(fork.notes) or "no edits"
        lines.append(
            hanging("", f"Steps 1 to {fork.step} are those of {fork.run_id}. Then: {edits}.")
        )
    if steps:
        lines += ["", _ABOVE_COLUMNS, _ROW.format(*_COLUMNS)]
        for step in steps:
            lines += [_row(str(step.number), step.node, [step])]
            lines += [hanging(" " * 8, note) for note in step.notes]
        lines.append(_row("", "in all", steps))
    return "\n".join([*lines, "", standing(run, upcoming, review)]) + "\n"


def standing(run: Run, upcoming: str | None, review: Review | None) -> str:
    if review:
        return review_as_text(review)
    where = f"{run.status.capitalize()}{f' before {upcoming}' if upcoming else ''}."
    has_breakpoints = run.breakpoints.before or run.breakpoints.after
    return f"{where} {breakpoints_as_text(run)}" if upcoming and has_breakpoints else where


def breakpoints_as_text(run: Run) -> str:
    named = [f"{side} {node}" for side, nodes in run.breakpoints for node in nodes]
    return f"Breakpoints: {', '.join(named) or 'none'}."


def review_as_text(review: Review) -> str:
    return "\n".join(["These dates wait for approval (*):", *_review_lines(review)])


def step_as_line(step: Step) -> str:
    facts = [f"{step.seconds:.2f} s", *step.notes]
    if usage := step.usage.llm_calls and step.usage:
        facts.append(
            f"{counted(usage.llm_calls, 'call')}, {usage.prompt_tokens:,} prompt tokens "
            f"({usage.cached_prompt_tokens:,} cached), {usage.completion_tokens:,} written"
        )
    counts = {"from the store": step.reused, "retried": step.retries, "rejected": step.rejections}
    facts += [f"{count:,} {label}" for label, count in counts.items() if count]
    return hanging("", f"Step {step.number}, {step.node}: {'; '.join(facts)}.")


def _review_lines(review: Review) -> Iterator[str]:
    for entry in review.entries:
        text = " ".join(marked(sentence.text, sentence.origin) for sentence in entry.sentences)
        yield hanging(f"{'*' if entry.date in review.waiting else ' '} {entry.date}  ", text)


def _row(number: str, node: str, steps: Sequence[Step]) -> str:
    usage = sum((step.usage for step in steps), Usage())
    counts = (
        *(usage.llm_calls, sum(step.reused for step in steps)),
        *(usage.prompt_tokens, usage.cached_prompt_tokens, usage.completion_tokens),
        *(sum(step.retries for step in steps), sum(step.rejections for step in steps)),
    )
    cells = (f"{count:,}" if count else "" for count in counts)
    seconds = f"{sum(step.seconds for step in steps):.2f}"
    return _ROW.format(number, node, seconds, *cells).rstrip()
