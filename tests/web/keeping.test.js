// Nothing is lost or mixed up: through links, Back, reloads, two tabs, and a school's frame.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";
import { BALL, linkTo, positions, profile, SCENE, Tab } from "./browser.js";
import { ADDRESS, SCHOOL, waitFor } from "./host.js";

const fixture = (name) => readFileSync(new URL(`../fixtures/${name}`, import.meta.url), "utf8");
const LESSON = fixture("lesson-format-1.toml");
const DRAFTS = /unsaved.*toml$/;
/** Where *New student* is, by whether there is a button for copying before it. */
const NEW_STUDENT = { tab: [420, 94], frame: [560, 94] };

const bodies = async (tab) => positions((await tab.visit()).papers[0].text).length;
const begun = (progress) =>
  progress.lessons.flatMap((lesson) => lesson.steps).filter((step) => step.attempts > 0);

async function addCircle(tab, at = [250, 600]) {
  await tab.keys("c");
  await tab.click(...at);
  await tab.keys("v");
  await tab.expectTitle(/\(edited\)/);
}

const OPENERS = { tab: Tab.open, frame: Tab.inFrame };
for (const [place, open] of Object.entries(OPENERS)) {
  test(`in a ${place}, a scene outlasts a link, Back, and a reload in another view`, async (t) => {
    const tab = await open(await profile(t), linkTo(SCENE));
    await addCircle(tab);
    await tab.expectFragment(/^#file\//);
    assert.equal(await bodies(tab), 2);
    await tab.follow("billiards");
    // Don't save.
    await tab.keys("Tab", "Enter");
    await tab.expectTitle(/^Billiards/);
    await tab.go();
    await tab.expectTitle(/^Untitled \(edited\)/);
    assert.equal(await bodies(tab), 2);

    await tab.follow("lesson/impulse");
    await tab.expectTitle(/^Impulse/);
    await tab.answer("6");
    await tab.keys("PageDown", "PageDown");
    await tab.visit();
    await tab.reload();
    await tab.expectTitle(/^Impulse/);
    assert.equal((await tab.visit()).lesson.step, 2);
    assert.equal(begun(await tab.progress()).length, 1);
    await tab.keys("Control+1");
    await tab.expectTitle(/^Untitled \(edited\)/);
    assert.equal(await bodies(tab), 2);
    assert.equal((await tab.stored(DRAFTS)).length, 1);
  });

  test(`in a ${place}, two tabs share their answers, and a new student gets none`, async (t) => {
    const context = await profile(t);
    const first = await open(context, "lesson/impulse");
    await first.keys("Control+3");
    const second = await open(context, "lesson/impulse");
    await second.answer("6");
    await first.page.bringToFront();
    await waitFor("the answer", async () => begun(await first.progress()).length === 1);
    await first.click(180, 180);
    await first.expectTitle(/^Impulse/);
    assert.equal((await first.visit()).lesson.step, 1);
    assert.equal(begun(await first.progress()).length, 1);

    await first.keys("Control+3");
    await first.click(...NEW_STUDENT[place]);
    await first.keys("Tab", "Enter");
    await second.page.bringToFront();
    await second.expectTitle(/^Tangency$/);
    assert.deepEqual(begun(await second.progress()), []);
  });
}

test("Back returns to a scene that was saved as it was left", async (t) => {
  const tab = await Tab.withBall(await profile(t));
  await addCircle(tab);
  await tab.visit();
  await tab.follow("billiards");
  await tab.download(() => tab.keys("Enter"), "mine");
  await tab.expectTitle(/^Billiards/);
  await tab.go();
  await tab.expectTitle(/^mine\.toml – /);
  assert.equal(await bodies(tab), 2);
  await tab.go(1);
  await tab.expectTitle(/^Billiards/);
});

test("Back with edits on show loses neither scene, if it is cancelled or the page is reloaded", async (t) => {
  const tab = await Tab.withBall(await profile(t));
  await addCircle(tab);
  await tab.visit();
  await tab.follow("billiards");
  await tab.keys("Tab", "Enter");
  await tab.expectTitle(/^Billiards/);
  await addCircle(tab);
  await tab.visit();
  await tab.go();
  await tab.keys("Escape");
  assert.equal(await bodies(tab), 17);
  await tab.go();
  await tab.reload();
  assert.equal(await bodies(tab), 2);
  const drafts = await tab.stored(DRAFTS);
  assert.ok(drafts.some((text) => positions(text).length === 17));
});

test("a frame that blocks a download keeps the work, and one that blocks copying shows the link", async (t) => {
  const context = await profile(t, { permissions: [] });
  const tab = await Tab.inFrame(context, linkTo(SCENE));
  tab.page.on("download", () => assert.fail("the frame is to block downloads"));
  await addCircle(tab);
  await tab.keys("Control+k");
  const link = await tab.frame.locator("#copying[open] #copied").inputValue();
  await tab.frame.getByText("Done").click();
  const theirs = await Tab.open(await profile(t), link.replace(`${ADDRESS}#`, ""));
  assert.equal(await bodies(theirs), 2);

  await tab.page.bringToFront();
  await tab.keys("Control+s", "Enter");
  await tab.expectTitle(/^scene\.toml – /);
  await addCircle(tab, [750, 200]);
  await tab.keys("Control+Shift+S");
  await tab.page.keyboard.type("later");
  await tab.keys("Enter");
  await tab.expectTitle(/^later\.toml – /);
  assert.equal((await tab.stored(DRAFTS)).length, 2);
  await tab.page.close();
  const later = await Tab.inFrame(context, "empty");
  // Restore, in the strip under the menu.
  await later.click(500, 53);
  await later.expectTitle(/^later\.toml \(edited\)/);
  assert.equal(await bodies(later), 3);
});

test("a frame with no storage says so, and holds its work through its own reloads", async (t) => {
  // A private window, as this is, gives none to a frame from another site.
  const school = SCHOOL.replace("127.0.0.1", "localhost");
  const tab = await Tab.inFrame(await profile(t), linkTo(SCENE), school);
  await addCircle(tab);
  await waitFor("a message", () => tab.showsFault());
  await tab.follow("lesson/impulse");
  await tab.answer("6");
  await tab.visit();
  await Promise.all([
    tab.page.waitForEvent("framenavigated"),
    tab.frame.evaluate(() => location.reload()),
  ]);
  await tab.ready();
  assert.equal(begun((await tab.visit()).progress).length, 1);
  assert.equal(await bodies(tab), 2);
});

test("a lesson from a file keeps its place and its one card, beside a namesake", async (t) => {
  const tab = await Tab.open(await profile(t), "empty");
  await tab.choose("Woche 1.toml", LESSON);
  await tab.expectTitle(/^Stoß/);
  await tab.keys("2");
  await tab.expectFragment(/^#file\//);
  await tab.reload();
  await tab.follow("empty");
  await tab.follow(linkTo(LESSON));
  await tab.expectTitle(/^Stoß/);
  const cards = async () =>
    (await tab.progress()).lessons.map((it) => [it.name, it.steps[0].round.prediction]);
  assert.deepEqual(await cards(), [["Woche 1", { Choice: 1 }]]);

  for (const mass of [7, 8]) {
    await tab.follow(linkTo(LESSON.replace(/^mass = .*/m, `mass = ${mass}`)));
  }
  assert.deepEqual(
    (await cards()).map(([, prediction]) => prediction),
    [{ Choice: 1 }, null, null],
  );
  assert.equal(new Set(await tab.stored(/lessons/)).size, 3);
});

test("what the first release stored in a browser is still there", async (t) => {
  const context = await profile(t);
  const tab = await Tab.open(context, "empty");
  const stored = JSON.parse(fixture("browser-storage-format-1.json"));
  await tab.page.evaluate((stored) => Object.assign(localStorage, stored) && null, stored);
  const later = await Tab.open(context, linkTo(LESSON));
  const { lessons } = await later.progress();
  assert.deepEqual(
    lessons.map((it) => it.steps[0].round.prediction),
    [{ Choice: 1 }],
  );
  await later.click(420, 53);
  await later.expectTitle(/\(edited\)/);
  assert.equal(await bodies(later), 2);
});

test("work that is too large for a link outlasts a reload, and the page asks before losing more", async (t) => {
  const tab = await Tab.open(await profile(t), "empty");
  const padded = (lines) =>
    SCENE + Array.from({ length: lines }, (_, k) => `# ${Math.sin(k)}\n`).join("");
  let questions = 0;
  tab.page.on("dialog", (dialog) => {
    questions++;
    return dialog.dismiss();
  });
  const tryToReload = () => tab.page.evaluate(() => location.reload());

  await tab.choose("large.toml", padded(20_000));
  await tab.expectTitle(/^large\.toml/);
  await tab.expectFragment(/^#sandbox$/);
  await tab.reload();
  await tab.expectTitle(/^large\.toml – /);
  assert.equal(questions, 0);

  await tab.choose("huge.toml", padded(350_000));
  await tab.expectTitle(/^huge\.toml/);
  await tryToReload();
  await waitFor("a question", () => questions === 1);
  await addCircle(tab);
  await waitFor("a message", () => tab.showsFault());
  await tryToReload();
  await waitFor("a second question", () => questions === 2);
  await tab.expectTitle(/^huge\.toml \(edited\)/);
});

test("text that an input method is composing is in the field, once, however it is left", async (t) => {
  const context = await profile(t);
  const tab = await Tab.withBall(context);
  const session = await context.newCDPSession(tab.page);
  const compose = async (text) => {
    const at = text.length;
    await session.send("Input.imeSetComposition", { text, selectionStart: at, selectionEnd: at });
    await tab.settle();
  };
  const enterName = () => tab.click(1060, 93);
  await tab.click(...BALL);
  await enterName();
  await compose("xiao");
  await session.send("Input.insertText", { text: "小" });
  await compose("q");
  await compose("qiu");
  assert.match(await tab.saved(), /^name = "小qiu"$/m);

  await enterName();
  await compose("da");
  // A click on another field, whose value must not get the text.
  await tab.click(1120, 160);
  await tab.keys("Enter");
  assert.match(await tab.saved(), /^name = "da"$/m);
  assert.ok(!(await tab.showsFault()));
});

test("a German browser gets semicolons, and storage is asked to last", async (t) => {
  const context = await profile(t, { locale: "de-DE" });
  await context.addInitScript(() => {
    (navigator.storage ?? {}).persist = async () => {
      window.wasAsked = true;
    };
  });
  const tab = await Tab.open(context, "lesson/impulse");
  await tab.answer("１，５");
  await tab.keys("Control+3");
  await tab.click(120, 94);
  await tab.page.keyboard.type("Zoë");
  await tab.keys("Enter");
  const { bytes } = await tab.download(() => tab.click(290, 94));
  assert.match(bytes.toString(), /^Zoë;impulse;.*;unfinished;;;1,5;no;1;/m);
  assert.ok(await tab.page.evaluate(() => window.wasAsked));
});
