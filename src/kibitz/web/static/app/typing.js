// A field for typing a move.

import { form, h } from "../dom.js";
import { t } from "../words.js";

/** What is refused stays, to be put right. @param {(text: string) => Promise<unknown>} onmove */
export function moveField(onmove) {
  const input = h("input", { "aria-label": t("Type a move"), placeholder: t("Type a move"), autocomplete: "off", autocapitalize: "none", maxlength: 20 });
  return form("form", async () => {
    if (input.value.trim()) await onmove(input.value.trim());
    input.value = "";
  }, input);
}
