"""A real Postgres and a real Chroma server, shared by several processes."""

from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
from conftest import TOPIC, ScriptedModel, WordEmbeddings, cli
from model_server import ModelServer
from servers import PREVIEW, ChromaServer, Hold, Postgres, Served, events_of, eventually

import ntscot

READS_EVERYTHING = {"mode": "paper", "wording": "condensed"}


@pytest.fixture(scope="module")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture
def url(postgres, monkeypatch):
    monkeypatch.setenv("NTSCOT_DATABASE_URL", url := postgres.new_database())
    return url


@pytest.fixture
def chroma(tmp_path, monkeypatch):
    with ChromaServer(tmp_path / "chroma") as server:
        monkeypatch.setenv("NTSCOT_CHROMA_URL", server.url)
        yield server


@pytest.fixture(scope="module")
def whole(sample, tmp_path_factory):
    store = ntscot.RunStore(tmp_path_factory.mktemp("whole"))
    objects = {"llm": ScriptedModel(), "embeddings": WordEmbeddings(), "store": store}
    return ntscot.summarize(sample, TOPIC, **objects, **READS_EVERYTHING).model_dump(mode="json")


@pytest.fixture
def model():
    with ModelServer(Hold(10)) as server:
        yield server
        server.intercept.released.set()


def serve(model):
    return Served(*model.options, "--concurrency", 1)


def held_run(served, model):
    run_id = served.start(**READS_EVERYTHING)
    assert model.intercept.reached.wait(60)
    return run_id


def rows_by_table(url):
    with psycopg.connect(url) as connection:
        query = "SELECT tablename FROM pg_tables WHERE schemaname = 'ntscot'"
        tables = {name for (name,) in connection.execute(query)} - {
            "format",
            "checkpoint_migrations",
        }
        return {
            name: connection.execute(f"SELECT count(*) FROM ntscot.{name}").fetchone()[0]
            for name in tables
        }


def test_one_server_finishes_a_run_that_another_began(url, chroma, model, whole, home):
    with serve(model) as first, serve(model) as second:
        run_id = held_run(first, model)
        eventually(lambda: second.poll(run_id)["done"] == 9)
        assert second.poll(run_id) == first.poll(run_id)
        assert second.post(f"/runs/{run_id}/resume").status_code == 409
        first.kill()
        assert second.settled(run_id)["status"] == "interrupted"
        assert second.resumed(run_id) == whole["entries"]
        assert len(model.bodies) == whole["usage"]["llm_calls"] + 1
        rows = rows_by_table(url)
        assert rows["checkpoints"] and rows["replies"] and chroma.vectors() and not rows["results"]
        assert second.delete(f"/runs/{run_id}").status_code == 204
    assert not any(rows_by_table(url).values()) and not chroma.vectors() and not home.exists()


def test_of_many_who_resume_a_run_at_once_one_gets_it(url, model, whole):
    with serve(model) as first, serve(model) as second:
        run_id, hold = held_run(first, model), model.intercept
        assert second.post(f"/runs/{run_id}/cancel").json()["status"] == "cancelled"
        model.intercept = Hold(11)
        with ThreadPoolExecutor(8) as pool:
            answers = pool.map(lambda one: one.post(f"/runs/{run_id}/resume"), [first, second] * 4)
            assert sorted(answer.status_code for answer in answers) == [202] + [409] * 7
        with first.stream("GET", f"/runs/{run_id}/stream") as response:
            model.intercept.released.set()
            *_, (_, report) = events_of(response)
        hold.released.set()
    assert report["timeline"]["entries"] == whole["entries"]
    assert len(model.bodies) == whole["usage"]["llm_calls"] + 1


def test_a_run_carries_on_by_itself_when_the_database_restarts(url, postgres, model, whole):
    with serve(model) as served:
        run_id = held_run(served, model)
        postgres.stop()
        model.intercept.released.set()
        eventually(lambda: not model.in_flight)
        postgres.start()
        assert served.entries(run_id) == whole["entries"]
        assert "Trying again" in served.log and postgres.PASSWORD not in served.log
    assert len(model.bodies) <= whole["usage"]["llm_calls"] + 1


def test_a_server_that_lost_its_lock_in_a_restart_gives_way(url, postgres, model, whole):
    with serve(model) as first, serve(model) as second:
        run_id, hold = held_run(first, model), model.intercept
        postgres.stop()
        postgres.start()
        model.intercept = Hold(11)
        eventually(lambda: second.post(f"/runs/{run_id}/resume").status_code == 202)
        assert model.intercept.reached.wait(60)
        hold.released.set()
        eventually(lambda: "already running" in first.log)
        assert len(model.bodies) == 11 and first.poll(run_id)["status"] == "running"
        model.intercept.released.set()
        assert first.entries(run_id) == whole["entries"]


def test_a_queued_run_keeps_its_place_through_a_restart(url, postgres, model, whole):
    with (
        Served(*model.options, "--concurrency", 1, "--workers", 1) as first,
        serve(model) as second,
    ):
        held_run(first, model)
        queued, unwanted = first.start(**READS_EVERYTHING), first.start()
        postgres.stop()
        postgres.start()
        eventually(lambda: second.poll(unwanted).get("status") == "queued")
        assert second.post(f"/runs/{unwanted}/cancel").json()["status"] == "cancelled"
        model.intercept.released.set()
        assert second.entries(queued) == whole["entries"]


def test_a_database_that_stays_down_is_a_clear_error(url, postgres, sample, whole, monkeypatch):
    monkeypatch.setattr("ntscot.runs.runner._PATIENCE_SECONDS", 1)
    monkeypatch.setattr("ntscot.store.postgres._WAIT_SECONDS", 1)
    stopping = ScriptedModel(script={"same_event": lambda request: postgres.stop()})
    objects = {"embeddings": WordEmbeddings(), "concurrency": 1}
    try:
        with pytest.raises(ntscot.NtscotError, match="Cannot use the Postgres database") as error:
            ntscot.summarize(sample, TOPIC, llm=stopping, **objects, **READS_EVERYTHING)
        assert "Cannot use the Postgres" in cli("runs").stderr
    finally:
        postgres.start()
    eventually(lambda: cli("runs").exit_code == 0)
    resumed = ntscot.resume(error.value.run_id, llm=(model := ScriptedModel()), **objects)
    assert resumed.model_dump(mode="json")["entries"] == whole["entries"]
    assert "elements" not in model.counts


def test_a_run_waits_for_chroma_to_come_back(chroma, model, whole):
    with serve(model) as served:
        run_id = held_run(served, model)
        assert served.get("/health").status_code == 200
        chroma.stop()
        model.intercept.released.set()
        eventually(lambda: "Cannot use Chroma" in served.log)
        assert served.get("/health").status_code == 503
        chroma.start()
        assert served.entries(run_id) == whole["entries"]
        chroma.stop()
        assert served.delete(f"/runs/{run_id}").status_code == 503
        assert served.entries(run_id) == whole["entries"]
    assert len(model.bodies) == whole["usage"]["llm_calls"]


def test_debugging_updating_and_deleting_work_as_in_sqlite(url, sample, tmp_path):
    def story(store):
        objects = {"llm": ScriptedModel(), "embeddings": WordEmbeddings(), "store": store}
        odd = {"published": "2025-03-05", "text": "The Ostrel Bridge \0 fell today, 100% of it?"}
        ntscot.summarize([*sample[:30], odd], TOPIC, run_id="r", wording="generated", **objects)
        updated = ntscot.update("r", sample[30:], **objects)
        run = ntscot.open_run("r", **objects)
        fork = run.fork(run_id="f", drop=updated.entries[0].date).finish()
        steps = [step.node for step in run.steps()]
        return (
            updated,
            fork,
            steps,
            run.calls("summarize"),
            run.delete(),
            ntscot.delete("f", store=store),
        )

    assert story(ntscot.RunStore()) == story(ntscot.RunStore(tmp_path / "sqlite"))
    assert not any(rows_by_table(url).values())


def test_runs_on_the_same_articles_start_and_are_deleted_at_once(url):
    with Served("--mode", "extractive") as first, Served("--mode", "extractive") as second:

        def whole_life(number):
            served = (first, second)[number % 2]
            entries = served.entries(run_id := served.start(PREVIEW))
            assert served.delete(f"/runs/{run_id}").status_code == 204
            return entries

        with ThreadPoolExecutor(8) as pool:
            results = list(pool.map(whole_life, range(32)))
    assert all(entries == results[0] for entries in results)
    assert not any(rows_by_table(url).values())


def test_a_database_of_a_later_format_is_refused(postgres):
    ntscot.RunStore(database_url=(url := postgres.new_database())).database.write(
        "UPDATE format SET version = 99"
    )
    with pytest.raises(ntscot.NtscotError, match=r"format 99.*Upgrade"):
        ntscot.RunStore(database_url=f"{url}?application_name=later")


@pytest.mark.parametrize(
    "given",
    [
        "mysql://me:s3cret@db/news",
        "postgresql://me:s3cret%zz@db/news",
        "postgresql://me:a@s3cret@db/news",
    ],
)
def test_a_bad_url_is_refused_without_its_password(given, monkeypatch):
    for name in "NTSCOT_DATABASE_URL", "NTSCOT_CHROMA_URL":
        with monkeypatch.context() as patch:
            patch.setenv(name, given)
            errors = cli("runs").stderr
        assert "must look like" in errors and "s3cret" not in errors


def test_a_wrong_password_is_a_clear_error(url, postgres, monkeypatch):
    monkeypatch.setenv("NTSCOT_DATABASE_URL", url.replace(postgres.PASSWORD, "guess"))
    errors = cli("runs").stderr
    assert "authentication failed" in errors and "guess" not in errors
