// What the program may ask of the page. `web/host.rs` is the other half.

import { copy } from "./copying.js";
import { crash } from "./curtain.js";
import { browse, chosen, download } from "./files.js";
import { takeReports, wakeAfter } from "./frames.js";
import { glyph } from "./glyph.js";
import { entries } from "./history.js";
import { paste, setCaret } from "./keyboard.js";
import { storage } from "./storage.js";

/**
 * Each takes a text and some bytes. It gives `null` for what is not there, and throws to refuse.
 * @type {Record<string, (text: string, bytes: Uint8Array<ArrayBuffer>) => string | Uint8Array | null | void>}
 */
const services = {
  ...entries,
  ...storage,
  browse,
  chosen,
  copy: (text) => void copy(text),
  decimalMark: () => new Intl.NumberFormat(navigator.language).format(0.5).match(/[.,]/)?.[0],
  download,
  glyph,
  panicked: crash,
  paste,
  reports: takeReports,
  setCaret,
  setTitle(title) {
    document.title = title;
  },
  userAgent: () => navigator.userAgent,
  wakeAfter,
};

const [VALUE, NOTHING, FAULT] = [0, 1, 2];
const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** @type {{ bytes: Uint8Array, kind: number }} */
let reply = { bytes: new Uint8Array(), kind: NOTHING };

/**
 * Addresses arrive as signed numbers.
 * @param {number} start
 * @param {number} length
 */
function view(start, length) {
  return new Uint8Array(wasm_memory.buffer, start >>> 0, length >>> 0);
}

export const host = {
  now: () => performance.now(),

  /** @param {[number, number, number, number, number, number]} slices */
  request(...[name, nameLength, text, textLength, bytes, length]) {
    try {
      const service = services[decoder.decode(view(name, nameLength))];
      const value = service(decoder.decode(view(text, textLength)), view(bytes, length));
      const encoded = value instanceof Uint8Array ? value : encoder.encode(value ?? "");
      reply = { bytes: encoded, kind: value === null ? NOTHING : VALUE };
    } catch (fault) {
      const message = fault instanceof Error ? fault.message : String(fault);
      reply = { bytes: encoder.encode(message), kind: FAULT };
    }
    return reply.bytes.length + 1;
  },

  /** @param {number} into */
  take_reply(into) {
    const room = view(into, reply.bytes.length + 1);
    room.set(reply.bytes);
    room[reply.bytes.length] = reply.kind;
  },
};
