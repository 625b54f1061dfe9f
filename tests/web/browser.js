// A plain web host for the built site, Chromium, and a user's hands for it.

import { accessSync, constants } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { delimiter, extname, join } from "node:path";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { deflateSync } from "node:zlib";
import { chromium } from "playwright-core";

export const SITE =
  process.env.TANGENCY_SITE ?? new URL("../../target/site", import.meta.url).pathname;

/** Milliseconds. The bound is there only so that a broken page fails instead of hanging. */
const PATIENCE = 120_000;
/** Like many hosts, this one has no type for WebAssembly, and serves from a folder below the top. */
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };
const FOLDER = "/class/9b/";

export const SCENE = `# Typed by hand.
format = 1

[world]
view = [-10, -10, 10, 10]

[[body]]
shape = "circle"
radius = 3
position = [0, 0]
`;
/** Where that scene's ball is. */
export const BALL = [510, 385];

const server = createServer(async (request, response) => {
  const name =
    new URL(request.url, "http://localhost").pathname.replace(FOLDER, "") || "index.html";
  const body = await readFile(join(SITE, name)).catch(() => null);
  response.writeHead(body ? 200 : 404, {
    "content-type": TYPES[extname(name)] ?? "application/octet-stream",
  });
  response.end(body);
});
await new Promise((ready) => server.listen(0, "127.0.0.1", ready));
export const ADDRESS = `http://127.0.0.1:${server.address().port}${FOLDER}`;

function onPath(name) {
  for (const folder of process.env.PATH.split(delimiter)) {
    try {
      accessSync(join(folder, name), constants.X_OK);
      return join(folder, name);
    } catch {}
  }
  throw new Error(`${name} is not installed`);
}

const browser = await chromium.launch({
  executablePath: onPath("chromium"),
  chromiumSandbox: process.getuid?.() !== 0,
  args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic"],
});
after(async () => {
  await browser.close();
  server.close();
});

export async function waitFor(what, hasHappened) {
  const end = Date.now() + PATIENCE;
  while (!(await hasHappened())) {
    if (Date.now() > end) {
      throw new Error(`never saw ${what}`);
    }
    await sleep(100);
  }
}

/** The link to a file's text, made without the program. */
export function linkTo(text) {
  return `file/${deflateSync(text).toString("base64url")}`;
}

/** The `position` of each body in a scene's text. */
export function positions(text) {
  return [...text.matchAll(/^position = (\[.*?\])/gm)].map((match) => JSON.parse(match[1]));
}

/** A browser profile with nothing in it, which is closed with the test. */
export async function profile(test, options = {}) {
  const permissions = ["clipboard-read", "clipboard-write"];
  const context = await browser.newContext({
    viewport: { width: 1280, height: 800 },
    permissions,
    ...options,
  });
  context.setDefaultTimeout(PATIENCE);
  const faults = [];
  context.on("weberror", (fault) => faults.push(fault.error()));
  context.on(
    "console",
    (line) =>
      /WebGL: |GL_INVALID|panicked|RuntimeError/.test(line.text()) && faults.push(line.text()),
  );
  test.after(async () => {
    await context.close();
    if (faults.length > 0) {
      throw new Error(`the page reported: ${faults.join("\n")}`);
    }
  });
  return context;
}

export class Tab {
  static async open(context, fragment) {
    const tab = new Tab(await context.newPage());
    await tab.page.goto(`${ADDRESS}#${fragment}`);
    await tab.expectTitle(/ – Tangency$/);
    return tab;
  }

  /** A scene with one ball, paused. */
  static async withBall(context) {
    const tab = await Tab.open(context, linkTo(SCENE));
    await tab.keys("Space", "Home");
    return tab;
  }

  constructor(page) {
    this.page = page;
  }

  expectTitle(pattern) {
    return waitFor(`a title like ${pattern}`, async () => pattern.test(await this.page.title()));
  }

  expectFragment(pattern) {
    return waitFor(`an address like ${pattern}`, () => pattern.test(new URL(this.page.url()).hash));
  }

  /** Lets the page draw a few frames. */
  settle() {
    return this.page.evaluate(async () => {
      for (let frame = 0; frame < 4; frame++) {
        await new Promise(requestAnimationFrame);
      }
    });
  }

  async keys(...keys) {
    for (const key of keys) {
      await this.page.keyboard.press(key);
      await this.settle();
    }
  }

  async click(x, y) {
    await this.page.mouse.click(x, y);
    await this.settle();
  }

  /** The pointer rests before it lets go, so that nothing is thrown. */
  async drag(from, to) {
    await this.page.mouse.move(...from);
    await this.page.mouse.down();
    await this.page.mouse.move(...to, { steps: 4 });
    await this.settle();
    await this.page.mouse.up();
    await this.settle();
  }

  /** Does something that asks for a name, and takes the one that is proposed or types another. */
  async download(ask, name = "") {
    const coming = this.page.waitForEvent("download");
    await ask();
    await this.page.waitForFunction(() => document.activeElement.id === "typing");
    await this.page.keyboard.type(name);
    await this.keys("Enter");
    const download = await coming;
    return { name: download.suggestedFilename(), bytes: await readFile(await download.path()) };
  }

  /** File, Export, Animation; and then the size that is proposed. */
  async exportAnimation() {
    await this.click(26, 17);
    await this.click(60, 243);
    await this.click(330, 275);
    await this.keys("Enter");
  }

  async saved() {
    return (await this.download(() => this.keys("Control+Shift+S"))).bytes.toString();
  }

  clipboard() {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  async copyLink() {
    await this.page.evaluate(() => navigator.clipboard.writeText(""));
    await this.keys("Control+k");
    await waitFor("a link on the clipboard", async () =>
      (await this.clipboard()).startsWith(ADDRESS),
    );
    return (await this.clipboard()).split("#")[1];
  }

  /** Whether a message with the red frame of a fault is on show. */
  async showsFault() {
    const picture = await this.page.screenshot({
      clip: { x: 60, y: 500, width: 900, height: 230 },
    });
    const reds = await this.page.evaluate(
      async (bytes) => {
        const image = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
        const pen = new OffscreenCanvas(image.width, image.height).getContext("2d");
        pen.drawImage(image, 0, 0);
        const pixels = new Uint32Array(
          pen.getImageData(0, 0, image.width, image.height).data.buffer,
        );
        return pixels.filter((pixel) => pixel === 0xff777dff).length;
      },
      [...picture],
    );
    return reds > 400;
  }
}
