// What covers the canvas while the program loads, and if it has to stop.

/**
 * @template {HTMLElement} Kind
 * @param {string} id
 * @param {new () => Kind} kind
 * @returns {Kind}
 */
export function element(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) {
    throw new Error(`The page has no ${id}.`);
  }
  return found;
}

export let isStopped = false;

/** @param {string} message */
export function say(message) {
  element("message", HTMLElement).textContent = message;
}

export function lift() {
  element("curtain", HTMLElement).hidden = !isStopped;
}

/**
 * Only the first reason is shown, as the others follow from it.
 * @param {string} reason
 */
export function stop(reason) {
  if (!isStopped) {
    isStopped = true;
    say(reason);
    const reload = element("reload", HTMLButtonElement);
    reload.onclick = () => location.reload();
    reload.hidden = false;
    element("progress", HTMLElement).hidden = true;
    element("curtain", HTMLElement).hidden = false;
  }
}

/** @param {unknown} cause */
export function crash(cause) {
  console.error(cause);
  stop(
    `Tangency has stopped, by a fault of its own. Unsaved work comes back with a reload.\n${cause}`,
  );
}
