// Copying, by hand where the browser does not let the page do it.

import { element } from "./curtain.js";
import { report } from "./frames.js";

const dialog = element("copying", HTMLDialogElement);
const field = element("copied", HTMLTextAreaElement);
element("copied-done", HTMLButtonElement).onclick = () => dialog.close();
dialog.onclose = () => canvas.focus();

/**
 * A page has no clipboard over plain HTTP, or in a frame that is not allowed one.
 * @param {string} text
 */
export async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    report({ Arrival: "NotCopied" });
    field.value = text;
    dialog.showModal();
    field.select();
    field.scrollTop = 0;
  }
}
