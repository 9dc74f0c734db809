// Every request to the server, and how failures are shown.

import { button, fill, h, stored } from "../dom.js";
import { isWestern } from "../pieces.js";
import { t } from "../words.js";

/** The server has answered no. */
export class Refusal extends Error {}

const FIRST_PAUSE = 300;
const LONGEST_PAUSE = 3000;
const PATIENCE = 60_000;

/** What went wrong with each request that is being tried again. @type {Map<object, string>} */
const failing = new Map();
/** @type {string | null} */
let complaint = null;

export const isAnswering = () => failing.size === 0;

/** @param {string | null} message */
export function complain(message = complaint) {
  complaint = message;
  const [failure] = failing.values();
  const dismiss = button("×", () => complain(null), { "aria-label": t("Dismiss") });
  fill(/** @type {Element} */ (document.getElementById("trouble")),
    failure ? h("div.trouble", {}, `${failure} ${t("Trying again…")}`) : complaint && h("div.trouble", {}, h("span", {}, complaint), dismiss));
}

/** Gives a function whose every call ends the last question, and gives the signal of a new one. @param {AbortSignal} [view] */
export function newest(view) {
  let last = new AbortController();
  return () => {
    last.abort();
    last = new AbortController();
    return view ? AbortSignal.any([view, last.signal]) : last.signal;
  };
}

/** @param {number} milliseconds @param {AbortSignal} [signal] */
export async function pause(milliseconds, signal) {
  await new Promise((resume) => setTimeout(resume, milliseconds));
  signal?.throwIfAborted();
}

/** The answer is dropped if the `signal` has ended by then. @param {string} path @param {any} options */
async function once(path, { method = "GET", body, signal, read = (answer) => answer.json(), patience, keepalive } = {}) {
  const isJson = body && !(body instanceof Blob);
  const headers = {
    "Kibitz-Language": stored("language").get() ?? "", "Kibitz-Notation": isWestern() ? "western" : "",
    ...(isJson && { "Content-Type": "application/json" }),
  };
  const limit = AbortSignal.any([signal, patience && AbortSignal.timeout(patience)].filter(Boolean));
  let answer, value;
  try {
    answer = await fetch(`/api/${path}`, { method, headers, keepalive, signal: limit, body: isJson ? JSON.stringify(body) : body });
    value = await (answer.ok ? read(answer) : answer.json().catch(() => ({})));
  } catch {
    throw new Error(t("kibitz is not answering. Is it still running?"));
  } finally {
    signal?.throwIfAborted();
  }
  if (answer.ok) return value;
  const message = value.error ?? t("The server failed ({status}).", { status: answer.status });
  throw answer.status < 500 ? new Refusal(message) : new Error(message);
}

/** Until it is answered, or no longer wanted. */
async function persistently(path, options) {
  try {
    for (let wait = FIRST_PAUSE; ; wait = Math.min(2 * wait, LONGEST_PAUSE)) {
      try {
        return await once(path, { ...options, patience: PATIENCE });
      } catch (error) {
        if (error instanceof Refusal || options.signal?.aborted) throw error;
        failing.set(options, /** @type {Error} */ (error).message);
        complain();
        await pause(wait, options.signal);
      }
    }
  } finally {
    if (failing.delete(options)) complain();
  }
}

/** @param {string} path @param {AbortSignal} [signal] */
export const get = (path, signal) => persistently(path, { signal });

/** For what is safe to repeat. @param {string} path @param {AbortSignal} [signal] */
export const post = (path, body, signal) => persistently(path, { method: "POST", body, signal });
export const put = (path, body) => persistently(path, { method: "PUT", body });
export const stop = (job) => persistently(`jobs/${job}`, { method: "DELETE" });

/** For what would be done twice if it were repeated. @param {string} path @param {AbortSignal} [signal] */
export const create = (path, body, signal) => once(path, { method: "POST", body, signal });
export const remove = (path) => once(path, { method: "DELETE" });

/** It is sent even as the page closes, and nobody waits for the answer. */
export const postLast = (path, body) => once(path, { method: "POST", body, keepalive: true }).catch(() => null);

/** Saves the answer as a file, under the name that the server gives it. */
export function download(path) {
  async function read(answer) {
    const href = URL.createObjectURL(await answer.blob());
    h("a", { href, download: decodeURIComponent(answer.headers.get("Content-Disposition").split("''")[1]) }).click();
    setTimeout(() => URL.revokeObjectURL(href), PATIENCE);
  }
  return once(path, { read });
}
