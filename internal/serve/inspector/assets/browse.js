// Projects, files and one file. A file is shown as its source: no Markdown is rendered, and no link in it is live.

import { api } from "./api.js";
import { badge, card, count, empty, h } from "./dom.js";
import { changed, fileLink, go, link } from "./links.js";
import { lastRecall } from "./search.js";

const pageSize = 50;
const pageLines = 1000;

/** @param {URLSearchParams} params */
export async function filesPage(params) {
  const [projectId, kind, query] = ["projectId", "kind", "query"].map((name) => params.get(name));
  const offset = Number(params.get("offset")) || 0;
  /** @type {[{overview: import("./types.js").Overview}, {items: import("./types.js").Item[], total: number}]} */
  const [{ overview }, { items, total }] = await Promise.all([
    api("tools/memory_overview", {}), api("tools/memory_list", { projectId, kind, query, offset, limit: pageSize }),
  ]);
  if (overview.files === 0) return empty("No memory files were found. Add Markdown files, or start recall serve with another --root.");
  /** @param {string} name @param {string} value */
  const toggle = (name, value) => ({ href: changed({ [name]: params.get(name) === value ? null : value, offset: null }), "aria-current": params.get(name) === value && "true" });
  return [
    h("div.heading", {}, h("h1", {}, "Memory"), h("span.aside", {}, `${count(overview.files, "file")} from ${overview.dateRange.from} to ${overview.dateRange.to}`)),
    overview.projects.length > 0 && h("div.projects", {}, overview.projects.map((p) => h("a.card.project", toggle("projectId", p.id),
      h("header", {}, h("strong", {}, p.name), p.status && badge(p.status)),
      p.description && h("span", {}, p.description),
      h("span.aside", {}, [p.id, ...p.aliases].join(", ")),
      h("span.aside", {}, [count(p.files, "file"), p.lastChange].filter(Boolean).join(" · "))))),
    card("files", "Files", items.length > 0 && `${offset + 1}–${offset + items.length} of ${total}`,
      h("form.chips", { submit: filterFiles },
        h("input", { id: "file-words", name: "query", type: "search", value: query ?? "", placeholder: "Rank by words", "aria-label": "Rank files by words" }),
        Object.entries(overview.counts).map(([type, n]) => h("a.chip", toggle("kind", type), type, h("small", {}, n)))),
      items.length ? fileTable(items) : empty("No file matches. ", h("a", { href: "#/files" }, "Show all.")),
      h("div.chips", {},
        offset > 0 && h("a", { href: changed({ offset: Math.max(offset - pageSize, 0) }) }, "← Previous"),
        offset + items.length < total && h("a", { href: changed({ offset: offset + pageSize }) }, "Next →"))),
  ];
}

/** @param {SubmitEvent} event */
function filterFiles(event) {
  event.preventDefault();
  go(changed({ query: String(new FormData(/** @type {HTMLFormElement} */ (event.target)).get("query")), offset: null }));
}

/** @param {import("./types.js").Item[]} items */
function fileTable(items) {
  return h("table", {},
    h("tr", {}, ["File", "About", "Type", "Date", ""].map((title) => h("th", {}, title))),
    items.map((item) => h("tr", {},
      h("td", {}, fileLink(item.id)), h("td", {}, item.description || item.name), h("td", {}, badge(item.type)),
      h("td.number", {}, item.updatedAt.slice(0, 10)), h("td.number", {}, whyLink(item.id, "why not?")))));
}

/** Puts the question to the recall that was last on show. @param {string} why @param {string} text */
function whyLink(why, text) {
  return lastRecall && h("a", { href: `${lastRecall.href}&${new URLSearchParams({ why })}`, title: lastRecall.query }, text);
}

/** @param {URLSearchParams} params */
export async function filePage(params) {
  const target = Number(params.get("line")) || 0;
  const from = Math.floor(Math.max(target - 1, 0) / pageLines) * pageLines + 1;
  /** @type {{records: import("./types.js").FileRecord[]}} */
  const { records: [file] } = await api("tools/memory_get", { ids: [params.get("id") ?? ""], from, lines: pageLines });
  const lines = file.content ? file.content.replace(/\n$/, "").split("\n") : [];
  return [
    h("div.heading", {}, h("h1", {}, file.name), badge(file.type),
      file.projectId && h("a.badge.good", { href: link("files", { projectId: file.projectId }) }, file.projectId),
      h("span.aside", {}, file.updatedAt.slice(0, 10)), whyLink(file.id, "Why not in the last recall?")),
    file.hidden && h("p.warning", {}, `Searches leave it out, because ${file.hidden}.`),
    card("source", fileLink(file.id), count(file.totalLines, "line"),
      lines.length === 0 && empty(file.totalLines ? "The file has no such line." : "The file is empty."),
      h("div.source", {}, lines.map((text, i) => h(from + i === target ? "div.line.target" : "div.line", {},
        h("a.number", { href: changed({ line: from + i }), tabindex: -1 }, from + i), h("span", {}, text)))),
      h("div.chips", {},
        from > 1 && h("a", { href: changed({ line: from - 1 }) }, "← Earlier lines"),
        file.nextFrom && h("a", { href: changed({ line: file.nextFrom }) }, "Later lines →"))),
  ];
}
