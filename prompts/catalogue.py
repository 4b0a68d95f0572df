"""Every prompt by its name, as the default wording, or else a run without a variant, has it."""

from typing import Any

from ntscot.domain.variants import ALL_ELEMENTS
from ntscot.prompts.choose_edit import CHOOSE_EDIT
from ntscot.prompts.choose_link import CHOOSE_LINK
from ntscot.prompts.choose_preliminary import CHOOSE_PRELIMINARY
from ntscot.prompts.choose_summary import CHOOSE_SUMMARY
from ntscot.prompts.grounded_elements import create_grounded_prompt
from ntscot.prompts.milestone import MILESTONE
from ntscot.prompts.plain import PLAIN_MERGE, PLAIN_SUMMARY
from ntscot.prompts.prompt import Prompt
from ntscot.prompts.same_event import SAME_EVENT
from ntscot.prompts.write_edit import WRITE_EDIT
from ntscot.prompts.write_links import WRITE_LINKS
from ntscot.prompts.write_preliminary import WRITE_PRELIMINARY
from ntscot.prompts.write_summary import WRITE_SUMMARY

_ALL: list[Prompt[Any]] = [
    *(MILESTONE, create_grounded_prompt(ALL_ELEMENTS, has_summary=True), SAME_EVENT),
    *(CHOOSE_SUMMARY, CHOOSE_PRELIMINARY, CHOOSE_LINK, CHOOSE_EDIT),
    *(WRITE_SUMMARY, WRITE_PRELIMINARY, WRITE_LINKS, WRITE_EDIT),
    *(PLAIN_SUMMARY["zero-shot"], PLAIN_MERGE["zero-shot"]),
]
CATALOGUE = {prompt.name: prompt for prompt in _ALL}
