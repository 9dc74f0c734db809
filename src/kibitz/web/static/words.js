// The page's language. Its catalogue is the one that Python uses, and English is the key.

/** @type {{language: string, catalogue: Record<string, string>}} */
export const voice = { language: "en", catalogue: {} };

export function speak({ language, catalogue }) {
  Object.assign(voice, { language, catalogue });
  document.documentElement.lang = language;
}

const known = (key) => (Object.hasOwn(voice.catalogue, key) ? voice.catalogue[key] : null);
const filled = (template, values) => template.replace(/\{(\w+)\}/g, (whole, name) => values[name] ?? whole);

/** @param {string} template @param {Record<string, any>} values */
export const t = (template, values = {}) => filled(known(template) ?? template, values);

/** In a `context`, which is a game's name where that has words of its own. */
export const tc = (context, template, values = {}) => filled(known(`${context}\x04${template}`) ?? known(template) ?? template, values);

export const tn = (one, many, count, values = {}) =>
  filled(known(one) ?? (count === 1 ? one : many), { ...values, count: count.toLocaleString("en") });

/** Marks a template that is translated where it is shown. @param {string} template */
export const later = (template) => template;

/** Those of the `parts` that are there. */
export const listed = (parts) => parts.filter(Boolean).join(tc("list", ", "));
export const sentences = (parts) => parts.filter(Boolean).join(voice.language === "ja" ? "" : " ");

export const games = (count) => tn("{count} game", "{count} games", count);
export const sideName = (game, colour) => (colour === "black" ? tc(game, "Black") : tc(game, "White"));

/** @param {number} share */
export const percent = (share, digits = 0) =>
  share > 0 && share < 0.005 && !digits ? "<1%" : `${(100 * share).toFixed(digits)}%`;

export const titled = (word) => word[0].toUpperCase() + word.slice(1);

export const minutes = (seconds) => `${Math.floor(Math.ceil(seconds) / 60)}:${String(Math.ceil(seconds) % 60).padStart(2, "0")}`;

export const moment = (time) => new Date(time).toLocaleString(voice.language, { dateStyle: "medium", timeStyle: "short" });
