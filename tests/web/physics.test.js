// The physics in the browser: its bits, and long work that must not hold the page up.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";
import { linkTo, profile, SCENE, Tab } from "./browser.js";
import { ADDRESS, waitFor } from "./host.js";

test("the pinned runs end with the pinned bits", async (t) => {
  const page = await (await profile(t)).newPage();
  await page.route(ADDRESS, (route) => route.fulfill({ contentType: "text/html", body: "" }));
  await page.route(/pinned$/, (route) =>
    route.fulfill({ body: readFileSync(process.env.TANGENCY_PINNED) }),
  );
  await page.goto(ADDRESS);
  const report = await page.evaluate(async () => {
    // The program is linked with the window's code, and calls none of it.
    const unused = new Proxy({}, { get: (_, name) => () => reportError(`${name} was called`) });
    const bytes = await (await fetch("pinned")).arrayBuffer();
    const { exports } = (await WebAssembly.instantiate(bytes, { env: unused, page: unused }))
      .instance;
    const start = exports.pinned_report();
    const text = new Uint8Array(exports.memory.buffer, start);
    return new TextDecoder().decode(text.subarray(0, text.indexOf(0)));
  });
  const lines = report.trim().split("\n");
  assert.equal(lines.length, 13, report);
  for (const [got, pinned] of lines.map((line) => line.split(" = "))) {
    assert.equal(got, pinned);
  }
});

/** Counts the times that a job is set aside, or else makes this a browser that cannot do that. */
function watchJobs(canPause) {
  window.pauses = 0;
  const { Suspending } = WebAssembly;
  function counting(pause) {
    return new Suspending(() => {
      window.pauses++;
      return pause();
    });
  }
  WebAssembly.Suspending = canPause ? counting : undefined;
}

test("an animation is the same file whether or not its job takes turns with the page", async (t) => {
  const animate = async (canPause) => {
    const context = await profile(t);
    await context.addInitScript(watchJobs, canPause);
    const tab = await Tab.open(context, linkTo(`${SCENE}velocity = [0.2, 0]\n`));
    // An edit at the start leaves no timeline, so the animation has its usual length.
    await tab.keys("Space", "Home", "Control+a", "ArrowUp", "Escape");
    const file = await tab.download(() => tab.exportAnimation());
    return { ...file, pauses: await tab.page.evaluate(() => pauses) };
  };
  const [inTurns, atOnce] = [await animate(true), await animate(false)];
  assert.equal(inTurns.name, "animation.gif");
  assert.equal(inTurns.bytes.toString("latin1", 0, 6), "GIF89a");
  assert.ok(inTurns.pauses > 0 && atOnce.pauses === 0);
  assert.ok(inTurns.bytes.equals(atOnce.bytes));
});

test("a picture is downloaded, and a page that is left alone then draws nothing", async (t) => {
  const tab = await Tab.withBall(await profile(t));
  const { name, bytes } = await tab.download(() => tab.keys("Control+p", "Enter"));
  assert.deepEqual(
    [name, bytes.readUInt32BE(16), bytes.readUInt32BE(20)],
    ["picture.png", 1920, 1080],
  );
  const framesInASecond = async () => {
    const [request, asked] = [requestAnimationFrame, []];
    window.requestAnimationFrame = (draw) => asked.push(request(draw));
    await new Promise((done) => setTimeout(done, 1000));
    window.requestAnimationFrame = request;
    return asked.length;
  };
  await waitFor(
    "a second with no frame",
    async () => (await tab.page.evaluate(framesInASecond)) === 0,
  );
  await tab.keys("Space");
  assert.ok((await tab.page.evaluate(framesInASecond)) > 0);
});
