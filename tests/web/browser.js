// Chromium, and a user's hands for it.

import { readFile } from "node:fs/promises";
import { after } from "node:test";
import { deflateSync } from "node:zlib";
import { chromium } from "playwright-core";
import { launching } from "./chromium.js";
import { ADDRESS, PATIENCE, SCHOOL, waitFor } from "./host.js";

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

const browser = await chromium.launch(launching);
after(() => browser.close());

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

  /** The page inside a school's, in a frame that allows neither downloads nor copying. */
  static async inFrame(context, fragment, school = SCHOOL) {
    const tab = new Tab(await context.newPage());
    await tab.page.goto(`${school}?${fragment}`);
    await tab.ready();
    return tab;
  }

  constructor(page) {
    this.page = page;
  }

  /** Where the program runs. */
  get frame() {
    return this.page.frames().at(-1);
  }

  /** Waits for the program's first frames, and gives it the keys. */
  async ready() {
    await waitFor("the program", () => this.frame.locator("#curtain[hidden]").count());
    await this.frame.locator("canvas").focus();
    await this.settle();
  }

  async reload() {
    await this.page.reload();
    await this.ready();
  }

  async follow(fragment) {
    await this.frame.evaluate((fragment) => {
      location.hash = fragment;
    }, fragment);
    await this.settle();
  }

  /** Back, or with 1 Forward. */
  async go(by = -1) {
    await this.frame.evaluate(
      (by) =>
        new Promise((arrived) => {
          addEventListener("popstate", () => arrived(), { once: true });
          history.go(by);
        }),
      by,
    );
    await this.settle();
  }

  /** What the tab has open, as its entry in the history has it. */
  async visit() {
    await this.frame.evaluate(() => dispatchEvent(new Event("pagehide")));
    return JSON.parse(await this.frame.evaluate(() => history.state.visit));
  }

  /** What is in storage under the keys that match. */
  async stored(pattern) {
    const all = await this.frame.evaluate(() => Object.entries(localStorage));
    return all.filter(([key]) => pattern.test(key)).map(([, value]) => value);
  }

  async progress() {
    return JSON.parse((await this.stored(/progress/))[0]);
  }

  /** Types a number in the step's field. */
  async answer(number) {
    await this.keys("Tab");
    await this.page.keyboard.type(number);
    await this.keys("Enter");
  }

  async choose(name, buffer) {
    const dialog = this.page.waitForEvent("filechooser");
    // Playwright takes a moment to start catching the dialog.
    await this.settle();
    await this.keys("Control+o");
    await (await dialog).setFiles({ name, buffer: Buffer.from(buffer), mimeType: "text/plain" });
  }

  expectTitle(pattern) {
    return waitFor(`a title like ${pattern}`, async () => pattern.test(await this.frame.title()));
  }

  expectFragment(pattern) {
    return waitFor(`an address like ${pattern}`, () =>
      pattern.test(new URL(this.frame.url()).hash),
    );
  }

  /** Lets the page draw a few frames. */
  settle() {
    return this.frame.evaluate(async () => {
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
    await this.click(60, 180);
    await this.click(330, 210);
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
