import { byId } from "./dom.js";

const tokenKey = "recall.token";

/** @type {Promise<void>|undefined} set while the user is being asked for a token */
let asking;

/**
 * Calls a route below /inspect/, with POST if there is a body.
 * @param {string} path
 * @param {object} [body]
 * @returns {Promise<any>} its JSON, which types.js describes
 */
export async function api(path, body) {
  for (;;) {
    await asking;
    const token = sessionStorage.getItem(tokenKey);
    const response = await fetch(`inspect/${path}`, {
      method: body ? "POST" : "GET",
      headers: { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) },
      body: body && JSON.stringify(body),
    }).catch(() => {
      throw new Error("The server does not answer. Is recall serve still running?");
    });
    if (response.status === 401) {
      if (token === sessionStorage.getItem(tokenKey)) asking ??= askForToken(token !== null);
      continue;
    }
    const result = await response.json().catch(() => ({ error: `the server answered with status ${response.status}` }));
    if (!result.ok) throw new Error(result.error);
    return result;
  }
}

/** @param {boolean} refused @returns {Promise<void>} */
function askForToken(refused) {
  const dialog = /** @type {HTMLDialogElement} */ (byId("token"));
  const form = /** @type {HTMLFormElement} */ (dialog.querySelector("form"));
  byId("token-refused").hidden = !refused;
  form.reset();
  dialog.onclose = () => asking && !dialog.open && dialog.showModal(); // nothing works without it
  dialog.showModal();
  return new Promise((resolve) => {
    form.onsubmit = (event) => {
      event.preventDefault();
      sessionStorage.setItem(tokenKey, String(new FormData(form).get("token")).trim());
      asking = undefined;
      dialog.close();
      resolve();
    };
  });
}
