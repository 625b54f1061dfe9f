// A plain web host for the built site, and another site that shows it in a frame.

import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

export const SITE =
  process.env.TANGENCY_SITE ?? new URL("../../target/site", import.meta.url).pathname;

/** Milliseconds. The bound is there only so that a broken page fails instead of hanging. */
export const PATIENCE = 120_000;
/** Like many hosts, this one has no type for WebAssembly, and serves from a folder below the top. */
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };
const FOLDER = "/class/9b/";

/** Returns the port. */
async function listen(server) {
  await new Promise((ready) => server.listen(0, "127.0.0.1", ready));
  after(() => server.close().closeAllConnections());
  return server.address().port;
}

const server = createServer(async (request, response) => {
  const name =
    new URL(request.url, "http://localhost").pathname.replace(FOLDER, "") || "index.html";
  const body = await readFile(join(SITE, name)).catch(() => null);
  response.writeHead(body ? 200 : 404, {
    "content-type": TYPES[extname(name)] ?? "application/octet-stream",
  });
  response.end(body);
});
export const ADDRESS = `http://127.0.0.1:${await listen(server)}${FOLDER}`;

/** A school's own site, whose page is nothing but a frame that opens the link in its query. */
const school = createServer((request, response) => {
  const link = new URL(request.url, "http://localhost").search.slice(1);
  const frame = `<iframe sandbox="allow-scripts allow-same-origin" src="${ADDRESS}#${link}"
    style="position: fixed; inset: 0; width: 100%; height: 100%; border: 0"></iframe>`;
  response.writeHead(200, { "content-type": "text/html" });
  response.end(`<!doctype html><title>School</title>${frame}`);
});
export const SCHOOL = `http://127.0.0.1:${await listen(school)}/`;

export async function waitFor(what, hasHappened) {
  const end = Date.now() + PATIENCE;
  while (!(await hasHappened())) {
    if (Date.now() > end) {
      throw new Error(`never saw ${what}`);
    }
    await sleep(100);
  }
}
