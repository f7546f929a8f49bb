import { api } from "./api.js";
import { badge, card, count, empty, h } from "./dom.js";
import { fileLink } from "./links.js";

const mostShown = 100;

export async function doctorPage() {
  /** @type {{files: number, index: import("./types.js").IndexState, checks: import("./types.js").Check[]}} */
  const { files, index, checks } = await api("doctor");
  const state = `${count(files, "file")} · ${index.backend} index, generation ${index.generation}, ${(index.bytes / 1e6).toFixed(1)} MB`;
  return [
    h("div.heading", {}, h("h1", {}, "Doctor"), h("span.aside", {}, state)),
    checks.map(({ name, findings }) => card(name.replaceAll(" ", "-"), name[0].toUpperCase() + name.slice(1),
      findings.length ? badge(count(findings.length, "finding"), "warn") : badge("passed", "good"),
      findings.length > 0 && h("table", {},
        h("tr", {}, h("th", {}, "Problem"), h("th", {}, "Remedy")),
        findings.slice(0, mostShown).map((f) => h("tr", {}, h("td", {}, f.id && h("div", {}, fileLink(f.id, f.line)), f.problem), h("td", {}, f.remedy)))),
      findings.length > mostShown && empty(`${findings.length - mostShown} more; recall doctor --all lists them.`))),
  ];
}
