// Links, and what the page says while it loads or cannot.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { gzipSync } from "node:zlib";
import { BALL, linkTo, profile, SCENE, Tab } from "./browser.js";
import { ADDRESS, SITE, waitFor } from "./host.js";

const fixture = (name) =>
  readFileSync(new URL(`../fixtures/${name}-format-1.toml`, import.meta.url), "utf8");

test("a copied link opens the same scene for someone else", async (t) => {
  const tab = await Tab.withBall(await profile(t));
  await tab.drag(BALL, [650, 285]);
  const theirs = await Tab.open(await profile(t), await tab.copyLink());
  const text = await tab.saved();
  assert.notEqual(text, SCENE);
  assert.equal(await theirs.saved(), text);
});

test("a lesson and a case open from links, and what is built in has a short one", async (t) => {
  const tab = await Tab.open(await profile(t), linkTo(fixture("lesson")));
  await tab.expectTitle(/^Stoß und Ruhe: 碰撞/);
  await tab.page.goto(`${ADDRESS}#${linkTo(fixture("case"))}`);
  await tab.expectTitle(/^Untitled case/);
  for (const [link, title] of [
    ["billiards", /^Billiards/],
    ["lesson/cradle", /cradle/i],
    ["lab/seam", /case/],
  ]) {
    await tab.page.goto(`${ADDRESS}#${link}`);
    await tab.expectTitle(title);
    assert.equal(await tab.copyLink(), link);
  }
  await tab.keys("Control+1");
  await tab.expectFragment(/^#billiards$/);
});

test("a lesson from a link, and the answers to it, are there at the next visit", async (t) => {
  const context = await profile(t);
  const first = await Tab.open(context, linkTo(fixture("lesson")));
  await first.keys("2");
  await first.page.close();

  const tab = new Tab(await context.newPage());
  await tab.page.goto(`${ADDRESS}#lessons`);
  await tab.page.locator("#curtain").waitFor({ state: "hidden" });
  await tab.settle();
  // The field for a name, the button beside it, and then the first card.
  await tab.click(120, 94);
  await tab.page.keyboard.type("Zoë");
  await tab.keys("Enter");
  const { name, bytes } = await tab.download(() => tab.click(290, 94));
  assert.equal(name, "answers-zoë.csv");
  assert.match(bytes.toString(), /^Zoë,link-stoß-und-ruhe.*It stops/m);
  await tab.click(180, 180);
  await tab.expectTitle(/^Stoß und Ruhe/);
});

test("Back leads from a lesson to the list, and so does a link to the list", async (t) => {
  const tab = new Tab(await (await profile(t)).newPage());
  await tab.page.goto(`${ADDRESS}#lessons`);
  await tab.page.locator("#curtain").waitFor({ state: "hidden" });
  await tab.settle();
  await tab.click(180, 180);
  await tab.expectFragment(/^#lesson\/impulse$/);
  await tab.page.goBack();
  await tab.expectTitle(/^Tangency$/);
  await tab.page.goForward();
  await tab.expectTitle(/^Impulse/);
  await tab.page.goto(`${ADDRESS}#lessons`);
  await tab.expectTitle(/^Tangency$/);
});

test("a damaged or over-long link gets a message", async (t) => {
  const context = await profile(t);
  const whole = linkTo(SCENE);
  const long = linkTo(`${SCENE}# ${randomBytes(30_000).toString("hex")}`);
  const tab = await Tab.open(context, whole.slice(0, -6));
  await waitFor("a message at the start", () => tab.showsFault());
  await tab.expectFragment(/^#welcome$/);

  await tab.page.goto(`${ADDRESS}#empty`);
  for (const link of [long, "%E0%A4%A", "lesson/none"]) {
    await tab.keys("Escape");
    await waitFor("no message", async () => !(await tab.showsFault()));
    await tab.page.goto(`${ADDRESS}#${link}`);
    await waitFor("a message", () => tab.showsFault());
    await tab.expectFragment(/^#empty$/);
  }
});

test("text from a link stays text", async (t) => {
  const markup = "</title><img src=x onerror=alert(1)>";
  const tab = await Tab.open(await profile(t), linkTo(`${SCENE}\n[about]\ntitle = "${markup}"\n`));
  assert.equal(await tab.page.title(), `${markup} – Tangency`);
  assert.equal(await tab.page.locator("img").count(), 1);
  assert.ok((await tab.saved()).includes(markup));
});

test("the page shows how much has loaded", async (t) => {
  const page = await (await profile(t)).newPage();
  await page.addInitScript(() => {
    window.said = [];
    const note = () => said.push(document.getElementById("message")?.textContent);
    new MutationObserver(note).observe(document, { childList: true, subtree: true });
  });
  await page.goto(`${ADDRESS}#empty`);
  await page.locator("#curtain").waitFor({ state: "hidden" });
  const said = await page.evaluate(() => said);
  assert.ok(said.includes("Loading…") && said.includes("Loading… 100%"), said.join());
});

test("the page says so when there is no WebGL 2, or no program", async (t) => {
  const context = await profile(t);
  const [old, broken] = [await context.newPage(), await context.newPage()];
  await old.addInitScript(() => {
    HTMLCanvasElement.prototype.getContext = () => null;
  });
  await old.goto(ADDRESS);
  await old.getByText("no WebGL 2").waitFor();
  await broken.route(/\.wasm/, (route) => route.fulfill({ status: 404 }));
  await broken.goto(ADDRESS);
  await broken.getByText("answered 404").waitFor();
});

test("the whole site is under 4 MB gzipped", (t) => {
  const sizes = readdirSync(SITE).map((name) => gzipSync(readFileSync(join(SITE, name))).length);
  const total = sizes.reduce((sum, size) => sum + size);
  t.diagnostic(`${total} bytes`);
  assert.ok(total < 4_000_000, `${total} bytes`);
});
