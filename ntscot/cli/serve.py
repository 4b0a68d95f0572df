"""`ntscot serve`."""

from typing import Any

import click

from ntscot.cli.options import method_options, model_options


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="Others need NTSCOT_API_KEY.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
@click.option(
    "--allow-host", "allowed_hosts", multiple=True, help="A name that callers use. Repeatable."
)
@click.option("--workers", type=int, help="Runs that use the model at once.  [default: 4]")
@click.option("--max-runs", type=int, help="Runs queued or at work.  [default: 100]")
@click.option("--max-articles", type=int, help="In one run.  [default: 50,000]")
@click.option("--max-body-mb", type=int, help="Of one request.  [default: 100]")
@click.option("--keep-days", type=float, help="Delete runs idle for so long.  [default: never]")
@click.option(
    "--database-url",
    metavar="URL",
    help="Postgres, for runs and checkpoints.  [default: NTSCOT_DATABASE_URL]",
)
@click.option(
    "--chroma-url", metavar="URL", help="Chroma, for vectors.  [default: NTSCOT_CHROMA_URL]"
)
@method_options
@model_options
def serve(
    host: str, port: int, database_url: str | None, chroma_url: str | None, **options: Any
) -> None:
    """Serve timelines over HTTP: a page at /, LangServe at /timeline, and long runs at /runs."""
    from ntscot.cli.job import Job
    from ntscot.domain.errors import requiring_extra, validated
    from ntscot.domain.settings import Settings
    from ntscot.server.settings import ServerSettings
    from ntscot.store import RunStore

    with Job() as job:
        given = {name: options.pop(name, None) for name in ServerSettings.model_fields}
        limits = validated(ServerSettings, {k: v for k, v in given.items() if v is not None})
        settings = Settings().changed(**options)
        with requiring_extra("serve", "ntscot serve"):
            from ntscot.server import app, listening
        socket = listening.listener(host, port, limits.is_private)
        store = RunStore(database_url=database_url, chroma_url=chroma_url)
        timelines = app.create_app(settings=settings, store=store, **dict(limits))
        job.say(f"Serving at {listening.address_of(socket)}")
        listening.serve(timelines, socket)
