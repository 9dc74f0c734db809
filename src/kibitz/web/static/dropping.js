// A place to drop, pick or paste records, and what was read of them.

import { complain, get, upload } from "./api.js";
import { button, counted, fill, h } from "./dom.js";

/** @param {any} entry A dropped file or folder. @returns {Promise<File[]>} */
async function filesIn(entry) {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile) return [await new Promise((resolve, reject) => entry.file(resolve, reject))];
  const [reader, files] = [entry.createReader(), /** @type {File[][]} */ ([])];
  for (;;) {
    const entries = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!entries.length) return files.flat();
    for (const each of entries) files.push(await filesIn(each));
  }
}

/** @param {(upload: string, contents: any) => unknown} onread */
export function dropZone(onread) {
  const status = h("p.note", { role: "status" });
  const picker = h("input", { type: "file", multiple: true, hidden: true, onchange: () => take([...picker.files]) });
  const pasted = h("textarea", { rows: 2, "aria-label": "Paste a record", placeholder: "…or paste a record here", spellcheck: "false" });

  async function take(files) {
    if (!files.length) return;
    try {
      complain(null);
      const name = await upload(files, (done) => fill(status, `Sending ${done + 1} of ${counted(files.length, "file")}…`));
      fill(status, "Reading…");
      await onread(name, await get(`uploads/${name}`));
    } finally {
      picker.value = "";
      fill(status);
    }
  }

  const zone = h("div.drop", {
    ondragover: (event) => (event.preventDefault(), zone.classList.add("over")),
    ondragleave: () => zone.classList.remove("over"),
    async ondrop(event) {
      if (!event.dataTransfer.files.length) return zone.classList.remove("over");
      event.preventDefault();
      zone.classList.remove("over");
      const entries = [...event.dataTransfer.items].map((item) => item.webkitGetAsEntry());
      const files = [...event.dataTransfer.files];
      await take(entries.every(Boolean) ? (await Promise.all(entries.map(filesIn))).flat() : files);
    },
  },
    h("p", {}, h("b", {}, "Drop games here"), ": PGN, KIF, CSA, SGF and more, as files, folders or archives."),
    pasted,
    h("div.actions", {},
      button("Choose files", () => picker.click()),
      button("Read the text", () => take(pasted.value.trim() ? [new File([pasted.value], "pasted")] : [])),
    ),
    picker, status,
  );
  return zone;
}

export function whatWasRead({ games, kinds, repeats, skipped, passed_over, problems }) {
  const kind = Object.keys(kinds).length > 1 ? Object.entries(kinds).map(([name, count]) => `${count} ${name}`).join(", ") : Object.keys(kinds)[0];
  const parts = [
    `Read ${counted(games, "game")} (${kind})`, repeats && counted(repeats, "repeat"), skipped && `skipped ${skipped}`,
    passed_over && `${counted(passed_over, "file")} held no records`,
  ];
  const place = ({ file, game, line }) => [file, game && `game ${game}`, line && `line ${line}`].filter(Boolean).join(", ");
  return h("div", {},
    h("p", {}, `${parts.filter(Boolean).join("; ")}.`),
    problems.length > 0 && h("details", {}, h("summary", {}, "What was skipped, and why"),
      h("ul.note", {}, problems.map((problem) => h("li", {}, `${place(problem)}: ${problem.reason}`))),
    ),
  );
}

/** A name to type, with the commonest ones offered. */
export function playerInput(id, players, attributes = {}) {
  const choices = Object.entries(players).map(([value, games]) => h("option", { value }, counted(games, "game")));
  const input = h("input", { list: id, maxlength: 200, autocomplete: "off", ...attributes });
  return { input, choices: h("datalist", { id }, choices) };
}
