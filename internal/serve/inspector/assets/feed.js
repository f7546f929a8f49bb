// The rail of live traces. It polls, since other processes write them and a token cannot go with an EventSource.

import { api } from "./api.js";
import { badge, byId, count, empty, fill, h } from "./dom.js";
import { go, here, link } from "./links.js";

const pollMs = 1000;
const filter = /** @type {HTMLFormElement} */ (byId("trace-filter"));

let stamp = "";
let polls = 0;
let timer = 0;
/** @type {string[]} the ids on show, newest first */
let shown = [];

export function watchTraces() {
  filter.addEventListener("submit", (event) => event.preventDefault());
  filter.addEventListener("input", () => {
    stamp = "";
    poll();
  });
  document.addEventListener("visibilitychange", poll);
  poll();
}

async function poll() {
  clearTimeout(timer);
  const turn = ++polls;
  const chosen = [...new FormData(filter)].filter(([, value]) => value).map(([name, value]) => [name, String(value)]);
  /** @type {import("./types.js").Feed|Error} */
  const feed = await api(`traces?${new URLSearchParams([...chosen, ["stamp", stamp]])}`).catch((error) => error);
  if (turn !== polls) return;
  if (feed instanceof Error) {
    showState("offline", feed.message);
  } else {
    showState("live", "Searches of every process on this memory appear here");
    if (feed.traces) show(feed.traces, chosen.length ? "No trace matches the filter." : whyNone(feed));
    stamp = feed.stamp;
  }
  if (!document.hidden) timer = setTimeout(poll, pollMs);
}

/** @param {import("./types.js").Feed} feed */
const whyNone = (feed) =>
  feed.off ? "Traces are turned off, by RECALL_TRACES or the config file." : "No traces yet. Searches of this memory appear here as they happen: from hooks, MCP clients and the command line.";

/** @param {string} state @param {string} detail */
function showState(state, detail) {
  const live = byId("live");
  if (live.dataset.state !== state) fill(live, state);
  live.dataset.state = state;
  live.title = detail;
}

/** @param {import("./types.js").Summary[]} traces @param {string} none */
function show(traces, none) {
  const list = byId("traces");
  const focused = list.contains(document.activeElement) && document.activeElement?.getAttribute("data-id");
  fill(list, traces.length ? traces.map((trace) => row(trace, stamp !== "" && !shown.includes(trace.id))) : empty(none));
  shown = traces.map((trace) => trace.id);
  if (focused) rowOf(focused)?.focus();
  markCurrentTrace();
}

/** @param {import("./types.js").Summary} trace @param {boolean} fresh */
function row(trace, fresh) {
  const time = new Date(trace.time);
  const today = time.toDateString() === new Date().toDateString();
  return h(fresh ? "a.trace.fresh" : "a.trace", { href: link("trace", { id: trace.id }), "data-id": trace.id },
    h("span.query", {}, trace.query),
    h("span.meta", {},
      trace.disambiguationRequired ? badge("asks which", "warn") : badge(trace.project ?? trace.route, routeTone(trace.route)),
      trace.conflicts > 0 ? badge("conflict", "warn") : trace.files.length > 0 && h("span", {}, count(trace.files.length, "file")),
      h("span.when", { title: time.toLocaleString() }, `${trace.face} · `,
        today ? time.toTimeString().slice(0, 5) : time.toLocaleDateString([], { month: "short", day: "numeric" }))));
}

/** @param {string} route */
const routeTone = (route) => (route === "none" ? undefined : route === "user" ? "info" : "good");

/** @param {string} id */
const rowOf = (id) => /** @type {HTMLElement|undefined} */ (byId("traces").children[shown.indexOf(id)]);

const currentId = () => (here().page === "trace" && here().params.get("id")) || "";

export function markCurrentTrace() {
  for (const item of byId("traces").children) item.ariaCurrent = item === rowOf(currentId()) ? "true" : null;
}

/** @param {number} by 1 for the next older trace, -1 for the next newer */
export function stepTrace(by) {
  const id = shown[Math.max(shown.indexOf(currentId()) + by, 0)];
  if (!id) return;
  rowOf(id)?.scrollIntoView({ block: "nearest" });
  go(link("trace", { id }));
}
