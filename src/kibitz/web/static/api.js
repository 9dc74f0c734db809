// Requests to the server, and how their failures are shown.

import { button, fill, h } from "./dom.js";

export class Refusal extends Error {}

/** @param {string} path @param {RequestInit} [options] */
async function send(path, options) {
  const answer = await fetch(`/api/${path}`, options).catch(() => {
    throw new Error("kibitz is not answering. Is it still running?");
  });
  if (answer.ok) return answer;
  const { error } = await answer.json().catch(() => ({ error: `The server failed (${answer.status}).` }));
  throw answer.status < 500 ? new Refusal(error) : new Error(error);
}

const asJson = (body) => ({
  method: "POST",
  headers: { "Content-Type": "application/json" },
  body: JSON.stringify(body),
});

export const get = async (path) => (await send(path)).json();
export const post = async (path, body) => (await send(path, asJson(body))).json();
export const stop = (job) => send(`jobs/${job}`, { method: "DELETE" });

/** @param {File[]} files @param {(done: number) => void} onprogress */
export async function upload(files, onprogress) {
  let to = "";
  for (const [done, file] of files.entries()) {
    onprogress(done);
    const query = new URLSearchParams({ name: file.name.slice(-200), ...(to && { to }) });
    to = (await (await send(`uploads?${query}`, { method: "POST", body: file })).json()).upload;
  }
  return to;
}

/** Saves the answer to a request as a file. */
export async function download(path, name, body) {
  const href = URL.createObjectURL(await (await send(path, body && asJson(body))).blob());
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Shows a job again and again, until it ends or `show` gives false. */
export async function follow(job, show) {
  for (;;) {
    const found = await get(`jobs/${job}`);
    if (show(found) === false || found.state !== "running") return;
    await new Promise((resume) => setTimeout(resume, 400));
  }
}

/** @param {string | null} message */
export function complain(message) {
  const dismiss = button("×", () => complain(null), { "aria-label": "Dismiss" });
  const place = /** @type {Element} */ (document.getElementById("trouble"));
  fill(place, message && h("div.trouble", {}, h("span", {}, message), dismiss));
}
