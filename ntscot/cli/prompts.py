"""`ntscot prompts`."""

import json

import click


@click.command()
@click.argument("names", metavar="[NAME]...", nargs=-1)
def prompts(names: tuple[str, ...]) -> None:
    """Print the prompts as TOML, to edit and give to --prompts."""
    from ntscot.domain.prompt_texts import PROMPT_USES
    from ntscot.prompts.catalogue import CATALOGUE

    if unknown := [name for name in names if name not in CATALOGUE]:
        raise click.UsageError(f"There is no prompt {unknown[0]!r}. Use {', '.join(CATALOGUE)}.")
    tables = []
    for name in dict.fromkeys(names or CATALOGUE):
        use, prompt = PROMPT_USES[name], CATALOGUE[name]
        tables.append(
            f"# For {use.node}, under {' or '.join(use.wordings)} wording.\n[{name}]\n"
            f"instructions = {json.dumps(prompt.instructions)}\n"
            f"template = {json.dumps(prompt.template)}\n"
        )
    click.echo("\n".join(tables), nl=False)
