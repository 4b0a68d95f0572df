"""A dry run's estimate, as plain text."""

from ntscot.domain.estimate import Estimate
from ntscot.domain.timeline import Usage
from ntscot.render.common import counted, one_line


def estimate_as_text(estimate: Estimate) -> str:
    usage = estimate.usage
    lines = [
        f"{one_line(estimate.topic)}: {counted(estimate.articles, 'article')}, "
        f"{estimate.mode} mode. Nothing was sent to a model.",
        "",
    ]
    if usage.llm_calls:
        lines += [
            _row("Step", "Calls", "Prompt tokens", "Cached", "Completion tokens"),
            *(_counts(step, counts) for step, counts in estimate.steps.items()),
            _counts("Total", usage),
            "",
            f"About {counted(usage.llm_calls, 'model call')} and {usage.uncached_tokens:,} "
            "uncached tokens. Retries would add to this.",
        ]
    else:
        lines.append("The run would make no model call.")
    if estimate.stored_replies:
        lines.append(f"Replies already stored, which cost nothing: {estimate.stored_replies:,}.")
    if estimate.reason:
        lines.append(one_line(estimate.reason))
    return "\n".join(lines) + "\n"


def _counts(step: str, usage: Usage) -> str:
    return _row(step, *(f"{count:,}" for _, count in usage))


def _row(step: str, *cells: str) -> str:
    return step.ljust(20) + "".join(map(str.rjust, cells, (8, 15, 12, 19), strict=False))
