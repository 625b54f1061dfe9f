// The user's files: the browser's dialog, dropping, and downloads.

import { report, reportFault } from "./frames.js";

/** MiB. The program takes no larger file of any kind. */
const LARGEST = 512;
/** Milliseconds for which a download's bytes are kept, while the user may be asked where to put it. */
const DOWNLOAD_PATIENCE = 300_000;

/** @type {{ name: string, bytes: Uint8Array } | undefined} */
let latest;

const picker = document.createElement("input");
picker.type = "file";
picker.onchange = () => {
  take(picker.files?.[0]);
  // Or the same file could not be chosen twice running.
  picker.value = "";
};

export function browse() {
  picker.click();
}

/** @param {File | undefined} file */
export async function take(file) {
  if (!file) {
    return;
  }
  if (file.size > LARGEST * 2 ** 20) {
    return reportFault(`${file.name} is larger than the limit of ${LARGEST} MiB.`);
  }
  try {
    latest = { name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) };
    report({ Arrival: { File: file.name } });
  } catch {
    reportFault(`${file.name} cannot be read. If it is a folder, drop one of the files in it.`);
  }
}

/** @param {string} name */
export function chosen(name) {
  return latest?.name === name ? latest.bytes : null;
}

/**
 * @param {string} name
 * @param {Uint8Array<ArrayBuffer>} bytes
 */
export function download(name, bytes) {
  const link = document.createElement("a");
  link.download = name;
  link.href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), DOWNLOAD_PATIENCE);
}
