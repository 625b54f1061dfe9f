// Finding the browsers, and how Chromium is started.

import { accessSync, constants } from "node:fs";
import { delimiter, join } from "node:path";

export function onPath(name) {
  for (const folder of process.env.PATH.split(delimiter)) {
    try {
      accessSync(join(folder, name), constants.X_OK);
      return join(folder, name);
    } catch {}
  }
  throw new Error(`${name} is not installed`);
}

export const launching = {
  executablePath: onPath("chromium"),
  chromiumSandbox: process.getuid?.() !== 0,
  args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic"],
};
