// Draws a character that the program's own fonts lack. `web/fonts.rs` is the other half.

const sheet = document.createElement("canvas");

/**
 * @param {string} cluster
 * @param {Uint8Array} size In pixels, as the bytes of a float.
 * @returns {Uint8Array | null} Its advance, left, top, width and height as floats; then its pixels.
 */
export function glyph(cluster, size) {
  const pen = sheet.getContext("2d", { willReadFrequently: true });
  if (!pen) {
    return null;
  }
  const font = `${new Float32Array(size.slice().buffer)[0]}px system-ui, sans-serif`;
  pen.font = font;
  const box = pen.measureText(cluster);
  const left = Math.floor(-box.actualBoundingBoxLeft) - 1;
  const top = Math.floor(-box.actualBoundingBoxAscent) - 1;
  sheet.width = Math.ceil(box.actualBoundingBoxRight) + 1 - left;
  sheet.height = Math.ceil(box.actualBoundingBoxDescent) + 1 - top;
  // A new size has cleared the sheet, and the pen's settings with it.
  pen.font = font;
  pen.fillStyle = "white";
  pen.fillText(cluster, -left, -top);

  const numbers = new Float32Array([box.width, left, top, sheet.width, sheet.height]);
  const pixels = pen.getImageData(0, 0, sheet.width, sheet.height).data;
  const reply = new Uint8Array(numbers.byteLength + pixels.length);
  reply.set(new Uint8Array(numbers.buffer));
  reply.set(pixels, numbers.byteLength);
  return reply;
}
