import { filePage, filesPage } from "./browse.js";
import { doctorPage } from "./doctor.js";
import { byId, empty, fill, h, problem } from "./dom.js";
import { markCurrentTrace, stepTrace, watchTraces } from "./feed.js";
import { go, here } from "./links.js";
import { searchPage, tracePage } from "./search.js";

const pages = new Map(Object.entries({ search: searchPage, trace: tracePage, files: filesPage, file: filePage, doctor: doctorPage }));

const missingPage = async () => empty("There is no such page. ", h("a", { href: "#/search" }, "Start a search."));

let draws = 0;

async function draw() {
  const { page, params } = here();
  const main = byId("page");
  const turn = ++draws;
  main.setAttribute("aria-busy", "true");
  for (const tab of document.querySelectorAll("nav a[data-pages]")) {
    tab.ariaCurrent = tab.getAttribute("data-pages")?.split(" ").includes(page) ? "page" : null;
  }
  markCurrentTrace();
  const content = await (pages.get(page) ?? missingPage)(params).catch(problem);
  if (turn !== draws) return; // a later one has overtaken it
  const typing = main.contains(document.activeElement) && document.activeElement?.id;
  fill(main, content);
  main.removeAttribute("aria-busy");
  main.scrollTo(0, 0);
  main.querySelector(".line.target")?.scrollIntoView({ block: "center" });
  (typing ? document.getElementById(typing) : /** @type {HTMLElement|null} */ (main.querySelector("[data-focus]")))?.focus({ preventScroll: true });
  document.title = [params.get("query") ?? params.get("id"), "recall"].filter(Boolean).join(" · ");
}

const themeKey = "recall.theme";
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
const isDark = () => (localStorage.getItem(themeKey) ?? (systemIsDark.matches ? "dark" : "light")) === "dark";

function applyTheme() {
  document.documentElement.dataset.theme = isDark() ? "dark" : "light";
  fill(byId("theme"), isDark() ? "Light" : "Dark");
}

function toggleTheme() {
  localStorage.setItem(themeKey, isDark() ? "light" : "dark");
  applyTheme();
}

const showKeys = () => /** @type {HTMLDialogElement} */ (byId("keys")).showModal();

/** @type {Map<string, () => void>} */
const keys = new Map([
  ["/", () => (document.getElementById("query") ? byId("query").focus() : go("#/search"))],
  ["j", () => stepTrace(1)],
  ["k", () => stepTrace(-1)],
  ["w", () => document.getElementById("why-file")?.focus()],
  ["r", () => document.getElementById("replay-link")?.click()],
  ["m", () => go("#/files")],
  ["d", () => go("#/doctor")],
  ["t", toggleTheme],
  ["?", showKeys],
]);

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || document.querySelector("dialog[open]")) return;
  const typing = event.target instanceof HTMLElement && event.target.matches("input, textarea, select");
  const action = typing ? event.key === "Escape" && (() => byId("page").focus()) : keys.get(event.key);
  if (action) {
    event.preventDefault();
    action();
  }
});
addEventListener("hashchange", draw);
systemIsDark.addEventListener("change", applyTheme);
byId("theme").addEventListener("click", toggleTheme);
byId("show-keys").addEventListener("click", showKeys);
applyTheme();
watchTraces();
draw();
