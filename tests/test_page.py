"""The page, the playground and the docs, in Chromium."""

import json
import shutil

import pytest
from conftest import SAMPLE, TOPIC
from model_server import ModelServer
from playwright.sync_api import expect, sync_playwright
from servers import ARTICLES, Hold, Served, required

import ntscot
from ntscot.render import FORMATS

KEY = "caller-s3cret"
DROP = """([name, text]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], name));
    const event = new DragEvent("drop", {dataTransfer, bubbles: true});
    document.getElementById("drop").dispatchEvent(event);
}"""

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    found = filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome")))
    program = required("Chromium", next(found, None))
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def model():
    with ModelServer() as server:
        yield server


@pytest.fixture
def served(model):
    with Served(*model.options, "--concurrency", 1, NTSCOT_API_KEY=KEY) as served:
        yield served


@pytest.fixture
def page(browser, served):
    """It has given the key when asked, and it must load nothing from elsewhere."""
    requests, errors = [], []
    credentials = {"username": "", "password": KEY}
    with browser.new_context(base_url=served.url, http_credentials=credentials) as context:
        page = context.new_page()
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", errors.append)
        yield page
    assert [url for url in requests if not url.startswith((served.url, "data:", "blob:"))] == []
    assert errors == []


def submit(page, topic=TOPIC, dates="4"):
    page.get_by_label("Topic", exact=True).fill(topic)
    page.get_by_label("Dates", exact=True).fill(dates)
    page.get_by_role("button", name="Make the timeline").click()


def test_from_dropped_files_through_the_draft_to_the_report_and_its_downloads(page, model):
    model.intercept = hold = Hold(3)
    page.goto("/")
    page.evaluate(DROP, [SAMPLE.name, SAMPLE.read_text()])
    submit(page)
    expect(page.locator("#draft li")).to_have_count(4)
    expect(page.get_by_role("status")).to_contain_text("2 of 4")
    page.get_by_role("button", name="Stop").click()
    expect(page.get_by_role("status")).to_contain_text("Stopped")
    hold.released.set()
    page.reload()
    page.get_by_role("button", name="Carry on").click()
    report = page.frame_locator("#report")
    expect(report.locator(".nt-entry")).to_have_count(4)
    timeline = ntscot.resume(run_id := page.url.partition("#")[2])
    expect(report.locator(".nt-sentence")).to_have_text([one.texts[0] for one in timeline.entries])
    page.wait_for_function("() => document.getElementById('report').clientHeight > 1000")

    assert page.locator("#downloads a").count() == len(FORMATS)
    for name in FORMATS.keys() - {"json"}:
        with page.expect_download() as download:
            page.locator(f"[data-format={name}]").click()
        assert download.value.path().read_bytes() == timeline.render(name).encode()

    page.get_by_role("link", name="New timeline").click()
    page.get_by_role("link", name=TOPIC).click()
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Delete").click()
    expect(page.get_by_label("Topic", exact=True)).to_be_visible()
    assert ntscot.RunStore().run(run_id) is None


def test_the_page_finds_its_run_again_after_the_server_is_killed(page, served, model):
    model.intercept = hold = Hold(3)
    page.goto("/")
    page.locator("#picker").set_input_files(SAMPLE)
    submit(page)
    expect(page.locator("#draft li")).to_have_count(4)
    served.kill()
    hold.released.set()
    expect(page.get_by_role("alert")).to_contain_text("does not answer")
    with Served(*model.options, port=served.base_url.port, NTSCOT_API_KEY=KEY):
        page.get_by_role("button", name="Carry on").click()
        expect(page.frame_locator("#report").locator(".nt-entry")).to_have_count(4)


def test_a_bad_file_is_explained_and_markup_stays_text(page, model):
    page.goto("/")
    submit(page)
    expect(page.get_by_role("alert")).to_contain_text("First drop")
    page.evaluate(DROP, ["<i>bad.csv", "date,text\n03/04/2025,Orvale shut its pit today.\n"])
    submit(page)
    expect(page.get_by_role("alert")).to_contain_text("day-first")
    page.get_by_role("button", name="<i>bad.csv").click()
    model.intercept = hold = Hold(1)
    text = "Orvale closed its <img src=x onerror=alert(1)> pit today."
    page.evaluate(DROP, ["a.jsonl", json.dumps({"published": "2025-03-05", "text": text})])
    submit(page, topic="<b>Orvale</b>")
    expect(page.locator("#topic")).to_have_text("<b>Orvale</b>")
    assert page.locator("main img, main i, #topic b").count() == 0
    hold.released.set()
    expect(page.frame_locator("#report").locator("h1")).to_have_text("<b>Orvale</b>")


def test_another_site_s_page_cannot_start_a_run(browser):
    with (
        Served("--mode", "extractive") as served,
        ModelServer() as site,
        browser.new_page() as page,
    ):
        page.goto(site.url)
        send = "([url, body]) => fetch(url, {method: 'POST', mode: 'no-cors', body}).then(() => 1)"
        body = json.dumps({"articles": ARTICLES, "topic": TOPIC})
        page.evaluate(send, [f"{served.url}/runs", body])
        assert ntscot.RunStore().runs() == []
        page.goto(f"{served.url}/health")
        page.evaluate(send, [f"{served.url}/runs", body])
        assert len(ntscot.RunStore().runs()) == 1


def test_the_docs_list_the_routes(page):
    page.goto("/docs")
    expect(page.locator("[data-path='/timeline/invoke']")).to_be_visible()


def test_the_playground_makes_a_timeline(page):
    page.goto("/timeline/playground/")
    page.get_by_role("textbox").first.fill("Orvale")
    cells = page.locator("td").get_by_role("textbox")
    cells.nth(1).fill("2025-03-05")
    cells.nth(3).fill("Orvale closed its pit yesterday.")
    page.get_by_role("button", name="Start").click()
    expect(page.get_by_text("2025-03-04").first).to_be_visible()
