// Articles' words reach this page only as textContent.
import { fileChooser } from "./files.js";
import { forget, remember, remembered } from "./history.js";

const STAGES = {
  ingest: "Reading the articles", select_passages: "Selecting passages",
  weigh_events: "Weighing events", extract_elements: "Extracting elements",
  summarize: "Summarizing", retrieve: "Finding similar summaries",
  judge_same_event: "Judging events", preliminary_summary: "Merging summaries",
  causal_links: "Linking causes", post_edit: "Editing",
};
const STANDINGS = {
  queued: "Waiting for its turn", paused: "These dates wait for approval.",
  cancelled: "Stopped. The work so far is kept.", failed: "Failed. The work so far is kept.",
  interrupted: "Interrupted. The work so far is kept.",
};
const MODEL_STATES = {
  loading: "The model is still loading. A preview needs none.",
  unavailable: "The model is unavailable. A preview needs none.",
};
const MARKS = { generated: " (model-written)", edited: " (edited by a person)" };
const POLL_MS = 400, RETRY_MS = 2000;

const $ = (id) => document.getElementById(id);
const chosenFiles = fileChooser($("picker"), $("drop"), $("files"));
const runId = () => location.hash.match(/^#([0-9a-f]{32})$/)?.[1];
// Not a bare relative URL: that would keep any name and password of the page's own.
const url = (path) => new URL(path, location.origin + location.pathname);
let nextPoll, isCutOff, drafted = new Set();

function element(tag, text, properties = {}) {
  return Object.assign(document.createElement(tag), { textContent: text }, properties);
}

function complain(message) {
  Object.assign($("problem"), { textContent: message ?? "", hidden: !message });
}

async function call(method, path, body) {
  const response = await fetch(url(path), { method, body }).catch(() => {
    throw new Error("The server does not answer.");
  });
  const answer = await response.json().catch(() => ({}));
  if (response.ok) return answer;
  throw Object.assign(new Error(answer.detail ?? response.statusText), { status: response.status });
}

function onAction(button, action) {
  return async (event) => {
    event.preventDefault();
    complain(null);
    button.disabled = true;
    await action().catch((error) => complain(error.message));
    button.disabled = false;
  };
}

async function start() {
  if (!chosenFiles().length) throw new Error("First drop or choose the files with your articles.");
  const body = new FormData($("form"));
  for (const { path, file } of chosenFiles()) body.append("files", file, path);
  const run = await call("POST", "runs/files", body);
  location.hash = run.run_id;
  remember(run.run_id, run.topic, run.notes);
}

// Polling, since a browser allows six open streams, and a seventh tab would stall them all.
async function follow() {
  const id = runId();
  let wait = null;
  try {
    const run = await call("GET", `runs/${id}`);
    if (id !== runId()) return;
    if (isCutOff) complain(null);
    isCutOff = false;
    if (show(run)) wait = POLL_MS;
  } catch (error) {
    if (id !== runId()) return;
    complain(error.message);
    isCutOff = true;
    if (error.status === 404) forget(id);
    else wait = RETRY_MS;
  }
  clearTimeout(nextPoll);
  if (wait) nextPoll = setTimeout(follow, wait);
}

// Returns whether the run is still at work.
function show(run) {
  const isActive = ["queued", "running"].includes(run.status);
  document.title = `${run.topic} · ntscot`;
  $("working").hidden = run.status === "finished";
  $("finished").hidden = run.status !== "finished";
  $("cancel").hidden = $("progress").hidden = !isActive;
  $("approve").hidden = run.status !== "paused";
  $("resume").hidden = !["cancelled", "failed", "interrupted"].includes(run.status);
  if (run.error) complain(run.error);
  if (run.status === "finished") showReport(run.run_id);
  else showDraft(run);
  return isActive;
}

function showDraft(run) {
  const count = run.total ? `: ${run.done} of ${run.total}` : "…";
  $("topic").textContent = run.topic;
  $("stage").textContent = STANDINGS[run.status] ?? (STAGES[run.step] ?? "Working") + count;
  if (run.total) $("progress").value = run.done / run.total;
  else $("progress").removeAttribute("value");
  const lines = (run.review?.entries ?? run.draft).map(({ date, sentences }) => {
    const line = document.createElement("li");
    const text = sentences.map((one) => one.text + (MARKS[one.origin] ?? "")).join(" ");
    line.append(element("time", date), element("span", text));
    line.classList.toggle("changed", drafted.size > 0 && !drafted.has(line.textContent));
    return line;
  });
  if (lines.map((line) => line.textContent).join("") === $("draft").textContent) return;
  drafted = new Set(lines.map((line) => line.textContent));
  $("draft").replaceChildren(...lines);
}

function showReport(id) {
  const file = (format) => url(`runs/${id}/timeline?format=${format}`);
  for (const link of $("downloads").querySelectorAll("a")) link.href = file(link.dataset.format);
  // A new frame each time: a new address in the old one would be a step for the Back button.
  const frame = Object.assign($("report").cloneNode(), { src: file("html") });
  frame.style.height = "";
  frame.onload = () => {
    const report = frame.contentDocument;
    for (const link of report.querySelectorAll("a[href^=http]")) link.target = "_blank";
    const fit = () => { frame.style.height = `${report.documentElement.scrollHeight}px`; };
    new ResizeObserver(() => requestAnimationFrame(fit)).observe(report.body);
  };
  $("report").replaceWith(frame);
}

async function showHealth() {
  const { model } = await call("GET", "health").catch(() => ({}));
  $("health").textContent = MODEL_STATES[model] ?? "";
  if (model in MODEL_STATES) setTimeout(showHealth, RETRY_MS);
}

function route() {
  const id = runId(), runs = remembered();
  clearTimeout(nextPoll);
  complain(null);
  document.title = "ntscot";
  drafted = new Set();
  $("draft").replaceChildren();
  $("start").hidden = Boolean(id);
  $("run").hidden = !id;
  $("working").hidden = $("finished").hidden = true;
  $("earlier").hidden = Boolean(id) || !Object.keys(runs).length;
  $("notes").replaceChildren(...(runs[id]?.notes ?? []).map((note) => element("li", note)));
  $("history").replaceChildren(...Object.entries(runs).map(([one, { topic, made }]) => {
    const line = document.createElement("li");
    line.append(element("a", topic, { href: `#${one}` }), element("span", ` ${made}`, { className: "soft" }));
    return line;
  }));
  if (id) follow();
}

$("form").onsubmit = onAction($("submit"), start);
for (const action of ["cancel", "resume", "approve"]) {
  $(action).onclick = onAction($(action), () => call("POST", `runs/${runId()}/${action}`).then(follow));
}
$("delete").onclick = onAction($("delete"), async () => {
  if (!confirm("Delete this timeline and its articles from the server?")) return;
  await call("DELETE", `runs/${runId()}`);
  forget(runId());
  location.hash = "";
});
addEventListener("hashchange", route);
route();
showHealth();
