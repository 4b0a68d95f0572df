"""`ntscot delete`."""

import click

_SHARERS_NAMED = 5


@click.command()
@click.argument("run_ids", metavar="RUN...", nargs=-1)
@click.option("--all", "everything", is_flag=True, help="Also what graphs and tools have stored.")
@click.option("--yes", is_flag=True, help="Do not ask before --all.")
def delete(run_ids: tuple[str, ...], everything: bool, yes: bool) -> None:
    """Delete runs, with the articles and replies that no other run uses."""
    from ntscot.cli.job import Job
    from ntscot.render.common import counted, one_line

    if everything == bool(run_ids):
        raise click.UsageError("Name the runs to delete, or give --all.")
    with Job() as job:
        runner = job.runner()
        users = runner.store.users()
        # Every name is checked before the first run goes.
        chosen = {name if name in users else runner.stored(name).id: None for name in run_ids}
        if everything and not yes:
            click.confirm(
                f"Delete every run in {runner.store.database.place}?", abort=True, err=True
            )
        done = [runner.delete(name) for name in chosen or users]
        articles, replies = sum(one.articles for one in done), sum(one.replies for one in done)
        job.say(
            f"Deleted {counted(len(done), 'run')}, {counted(articles, 'article')} and "
            f"{replies:,} stored {'reply' if replies == 1 else 'replies'}."
        )
        left = set(runner.store.users())
        if sharers := sorted({name for one in done for name in one.shared_with} & left):
            more = " and others" if len(sharers) > _SHARERS_NAMED else ""
            names = one_line(", ".join(sharers[:_SHARERS_NAMED]))
            job.say(f"Some articles or replies stay, because these use them: {names}{more}.")
