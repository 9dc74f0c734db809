// Questions that must be answered before the page goes on.

import { button, h } from "../dom.js";
import { t } from "../words.js";

/** Whether the user chose to do the `deed`. @returns {Promise<boolean>} */
export function confirmed(question, deed, ...more) {
  return new Promise((resolve) => {
    const cancel = button(t("Cancel"), () => dialog.close(), { autofocus: !more.length });
    const dialog = h("dialog.panel", { "aria-label": question, onclose: () => (dialog.remove(), resolve(dialog.returnValue === "yes")) },
      h("form.stack", { method: "dialog" }, h("p", {}, question), more, h("div.actions", {}, h("button.primary", { value: "yes" }, deed), cancel)));
    document.body.append(dialog);
    addEventListener("hashchange", () => dialog.close(), { once: true });
    dialog.showModal();
  });
}

/** Null if the user cancels. */
export async function typedName(value) {
  const input = h("input", { value, maxlength: 200, "aria-label": t("Name") });
  return (await confirmed(t("What should it be called?"), t("Rename"), input)) ? input.value : null;
}
