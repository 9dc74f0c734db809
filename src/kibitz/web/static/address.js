// Every view has an address, such as #games/12?ply=30, which holds all that the server does not.

export function address() {
  const [path, query] = location.hash.slice(1).split("?");
  const [view, id] = path.split("/");
  return { path, view, id, query: Object.fromEntries(new URLSearchParams(query)) };
}

/** Values that are empty are left out. @param {string} path @param {Record<string, any>} query */
export function link(path, query = {}) {
  const text = String(new URLSearchParams(Object.entries(query).filter(([, value]) => value)));
  return `#${path}${text && `?${text}`}`;
}

export const go = (path, query) => location.assign(link(path, query));

/** Goes on, and leaves Back no stop here. */
export const forward = (path, query) => location.replace(link(path, query));

/** Notes a place within the view. */
export function remember(changes) {
  const { path, query } = address();
  try {
    history.replaceState(null, "", link(path, { ...query, ...changes }));
  } catch {
    // Browsers refuse when an arrow key is held down.
  }
}
