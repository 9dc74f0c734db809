// Builds elements. Strings always become text nodes, so nothing from a record can become markup.

/** @typedef {Record<string, any>} Attributes */

/** @param {Element} element @param {Attributes} attributes @param {any[]} children @returns {any} */
function built(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value || value === 0 || value === "") element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, ...children);
}

/** Replaces the children. Those that are false or missing are left out. @param {Element} element */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

/** @param {string} tag With any classes: "div.panel.wide". @param {Attributes} attributes */
export function h(tag, attributes = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  return built(document.createElement(name), { class: classes.join(" ") || null, ...attributes }, children);
}

/** @param {string} tag @param {Attributes} attributes */
export function svg(tag, attributes = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  return built(element, { class: classes.join(" ") || null, ...attributes }, children);
}

export const button = (text, onclick, attributes = {}) =>
  h("button", { type: "button", onclick, ...attributes }, text);

export const field = (text, control) => h("label.field", {}, h("span", {}, text), control);

/** @param {any[][]} choices Values and their names. */
export function select(choices, chosen, onchange) {
  const options = choices.map(([value, text]) =>
    h("option", { value, selected: String(value) === String(chosen) }, text),
  );
  return h("select", { onchange: (event) => onchange(event.target.value) }, options);
}

export const table = (heads, rows) =>
  h(
    "table",
    {},
    h("thead", {}, h("tr", {}, heads.map((head) => h("th", { scope: "col" }, head)))),
    h("tbody", {}, rows.map((row) => h("tr", {}, row.map((cell) => h("td", {}, cell))))),
  );

export const anchor = (text, href, attributes = {}) => h("a.button", { href, ...attributes }, text);

/** Shows that `element` is at work, and starts no more until that has ended. */
async function busily(element, work) {
  if (element.ariaBusy === "true") return;
  element.ariaBusy = "true";
  try {
    await work();
  } finally {
    element.ariaBusy = null;
  }
}

/** A button that changes something. The second click of a double click does nothing. */
export const action = (text, work, attributes = {}) =>
  button(text, (event) => event.detail < 2 && busily(event.currentTarget, work), attributes);

/** @param {string} tag With any classes. @param {() => unknown} work */
export function form(tag, work, ...children) {
  const onsubmit = (event) => (event.preventDefault(), busily(event.currentTarget, work));
  return h(tag, { onsubmit, onclick: (event) => event.detail > 1 && event.target.matches("button") && event.preventDefault() }, children);
}

/** As `fill`, but the button in the same place keeps the focus. */
export function refill(element, ...children) {
  const focused = [...element.querySelectorAll("button")].indexOf(document.activeElement);
  fill(element, ...children);
  element.querySelectorAll("button")[focused]?.focus({ preventScroll: true });
}

/** On a phone, what is tapped may lie a screen away from the board that it changes. */
export const bringIntoView = (element) => element.scrollIntoView({ block: "nearest" });

/** Keeps a value across reloads, where the browser allows that. @param {string} key */
export function stored(key) {
  return {
    get() {
      try {
        return JSON.parse(localStorage.getItem(`kibitz.${key}`) ?? "null");
      } catch {
        return null;
      }
    },
    set(value) {
      try {
        localStorage.setItem(`kibitz.${key}`, JSON.stringify(value));
      } catch {
        // The page works without.
      }
    },
  };
}
