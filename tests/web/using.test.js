// A user's work in the browser, from the first click to the file.

import assert from "node:assert/strict";
import test from "node:test";
import { BALL, positions, profile, SCENE, Tab } from "./browser.js";
import { waitFor } from "./host.js";

test("spawning, dragging and undoing reach the downloaded file", async (t) => {
  const tab = await Tab.withBall(await profile(t));
  await tab.drag(BALL, [650, 285]);
  await tab.expectTitle(/\(edited\)/);
  const { name, bytes } = await tab.download(() => tab.keys("Control+s"), "Größe");
  const [[x, y]] = positions(bytes.toString());
  assert.ok(name === "Größe.toml" && x > 2 && y > 2, `${name}: ${x}, ${y}`);
  assert.ok(bytes.toString().startsWith("# Typed by hand."));

  await tab.keys("Control+z", "r");
  await tab.click(250, 600);
  const text = await tab.saved();
  const [ball, added] = positions(text);
  assert.deepEqual(ball, [0, 0]);
  assert.ok(text.includes('"rect"') && Math.max(...added) < 0, text);
});

test("unsaved work survives a reload, and another tab leaves it alone", async (t) => {
  const context = await profile(t);
  const tab = await Tab.withBall(context);
  await tab.keys("t", "c");
  await tab.click(250, 600);
  await tab.page.reload();
  await tab.expectTitle(/\(edited\)/);
  const drafts = () =>
    tab.page.evaluate(() => Object.keys(localStorage).filter((key) => /unsaved.*toml$/.test(key)));
  assert.equal((await drafts()).length, 1);
  assert.ok(await tab.page.evaluate(() => "/tangency/light-theme" in localStorage));

  const other = await Tab.open(context, "empty");
  await other.settle();
  assert.doesNotMatch(await other.page.title(), /edited/);
  await other.page.close();

  assert.equal(positions(await tab.saved()).length, 2);
  // Nothing says that a download arrived, so its draft stays.
  assert.equal((await drafts()).length, 1);
  await tab.expectFragment(/^#file\//);
  await tab.page.reload();
  await tab.expectTitle(/^scene\.toml – Tangency$/);
  assert.equal(positions(await tab.saved()).length, 2);
});

test("a file opens from the browser's dialog or by a drop, and a bad one changes nothing", async (t) => {
  const tab = await Tab.open(await profile(t), "empty");
  await tab.choose("Übung 1.toml", Buffer.from(`\ufeff${SCENE}`, "utf16le"));
  await tab.expectTitle(/^Übung 1\.toml/);
  assert.ok(!(await tab.showsFault()));
  await tab.choose("bad.toml", Buffer.from("format = 1\n[world]\ndt = 0"));
  await waitFor("a message", () => tab.showsFault());
  assert.match(await tab.page.title(), /^Übung 1\.toml/);

  await tab.page.evaluate((text) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], "dropped.toml"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  }, SCENE);
  await tab.expectTitle(/^dropped\.toml/);
});

test("bodies are copied and pasted, and the lab takes a pasted function", async (t) => {
  const tab = await Tab.withBall(await profile(t));
  await tab.keys("Control+a", "Control+c");
  await waitFor("the ball on the clipboard", async () =>
    (await tab.clipboard()).includes("radius = 3"),
  );
  await tab.keys("Control+v");
  await tab.expectTitle(/\(edited\)/);
  assert.equal(positions(await tab.saved()).length, 2);

  const source =
    "bool hit(Circle a, Circle b) {\n  return hypotf(a.x - b.x, a.y - b.y) <= a.r + b.r;\n}";
  await tab.page.evaluate((text) => navigator.clipboard.writeText(text), source);
  await tab.keys("Control+2", "Control+v");
  await tab.expectTitle(/^Untitled case \(edited\)/);
  assert.ok((await tab.saved()).includes("hypotf(a.x - b.x"));
});

// What the keys that stand for R, A, Z and 2 type, and their places on a US keyboard.
const LAYOUTS = {
  US: [
    ["r", "KeyR"],
    ["a", "KeyA"],
    ["z", "KeyZ"],
    ["2", "Digit2"],
  ],
  German: [
    ["r", "KeyR"],
    ["a", "KeyA"],
    ["z", "KeyY"],
    ["2", "Digit2"],
  ],
  French: [
    ["r", "KeyR"],
    ["a", "KeyQ"],
    ["z", "KeyW"],
    ["é", "Digit2"],
  ],
  Russian: [
    ["к", "KeyR"],
    ["ф", "KeyA"],
    ["я", "KeyZ"],
    ["2", "Digit2"],
  ],
};
for (const [layout, [r, a, z, two]] of Object.entries(LAYOUTS)) {
  test(`a ${layout} keyboard works`, async (t) => {
    const context = await profile(t);
    const tab = await Tab.withBall(context);
    const session = await context.newCDPSession(tab.page);
    const press = async ([key, code], modifiers) => {
      await session.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key, code, modifiers });
      await session.send("Input.dispatchKeyEvent", { type: "keyUp", key, code, modifiers: 0 });
      await tab.settle();
    };
    const CTRL = 2;
    await press(r, 0);
    await tab.click(250, 600);
    await press(a, CTRL);
    await tab.keys("Delete");
    assert.equal(positions(await tab.saved()).length, 0);
    await press(z, CTRL);
    assert.equal(positions(await tab.saved()).length, 2);
    await press(two, CTRL);
    await tab.expectTitle(/^Untitled case/);
  });
}

test("on a Mac, Cmd is the command key", async (t) => {
  const tab = await Tab.withBall(
    await profile(t, { userAgent: "Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7)" }),
  );
  await tab.keys("Control+2");
  assert.doesNotMatch(await tab.page.title(), /case/);
  await tab.keys("Meta+2");
  await tab.expectTitle(/^Untitled case/);
});

test("on a tablet, one finger drags, and two pan and pinch", async (t) => {
  const context = await profile(t, { hasTouch: true, deviceScaleFactor: 1.5 });
  const tab = await Tab.withBall(context);
  const session = await context.newCDPSession(tab.page);
  const touch = async (type, points) => {
    const touchPoints = points.map(([x, y], id) => ({ x, y, id }));
    await session.send("Input.dispatchTouchEvent", { type, touchPoints });
  };
  // Each finger goes from a point to a point. The first move comes at once, or it would be a long press.
  const stroke = async (...fingers) => {
    const at = (share) =>
      fingers.map(([from, to]) => from.map((start, axis) => start + (to[axis] - start) * share));
    await Promise.all([
      touch("touchStart", at(0)),
      touch("touchMove", at(fingers.length > 1 ? 0 : 0.5)),
    ]);
    for (const share of fingers.length > 1 ? [0.001, 0.5, 1] : [1]) {
      await tab.settle();
      await touch("touchMove", at(share));
    }
    await tab.settle();
    await touch("touchEnd", []);
    await tab.settle();
  };
  const x = async () => positions(await tab.saved())[0][0];
  const [left, top] = BALL;

  await stroke([BALL, [left + 100, top]]);
  const step = await x();
  assert.ok(step > 2 && step < 4, `100 points are ${step}`);

  // This starts on the ball, and moves the view. So the ball is then 200 points lower.
  await stroke(
    [
      [left + 100, top],
      [left + 100, top + 200],
    ],
    [
      [left, top],
      [left, top + 200],
    ],
  );
  assert.equal(await x(), step);
  // Twice as far apart, about the ball.
  await stroke(
    [
      [left + 50, top + 200],
      [left, top + 200],
    ],
    [
      [left + 150, top + 200],
      [left + 200, top + 200],
    ],
  );
  await stroke([
    [left + 100, top + 160],
    [left - 100, top + 160],
  ]);
  const back = await x();
  assert.ok(
    Math.abs(back) < 0.15 * step,
    `200 points at twice the zoom took it from ${step} to ${back}`,
  );
});
