// A benchmark, not a test: the page's speed in Chromium. `.ci/web speed` runs it.

import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { launching } from "./chromium.js";

const { TANGENCY_SITE, TANGENCY_PINNED, TANGENCY_NATIVE_PINNED } = process.env;
const ADDRESS = "http://localhost/";
/** The seconds that each scene plays for, and how much slower a school's laptop is taken to be. */
const SPAN = 24;
const THROTTLE = 4;

const browser = await chromium.launch(launching);

async function newPage() {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  await page.route(`${ADDRESS}**`, (route) => {
    const name = new URL(route.request().url()).pathname.slice(1) || "index.html";
    const path = name === "pinned" ? TANGENCY_PINNED : join(TANGENCY_SITE, name);
    return route.fulfill(name === "blank" ? { contentType: "text/html", body: "" } : { path });
  });
  return page;
}

/** The pinned runs, which use every solver: the best of five turns each way. */
async function physics() {
  const page = await newPage();
  await page.goto(`${ADDRESS}blank`);
  await page.evaluate(async () => {
    const unused = new Proxy({}, { get: () => () => {} });
    const bytes = await (await fetch("pinned")).arrayBuffer();
    window.pinned = await WebAssembly.instantiate(bytes, { env: unused, page: unused });
  });
  const ways = [
    () => page.evaluate(() => pinned.instance.exports.pinned_report()),
    () => execFileSync(TANGENCY_NATIVE_PINNED),
  ];
  const best = [Infinity, Infinity];
  for (let turn = 0; turn < 10; turn++) {
    const started = performance.now();
    await ways[turn % 2]();
    best[turn % 2] = Math.min(best[turn % 2], performance.now() - started);
  }
  const [web, native] = best.map(Math.round);
  console.log(
    `the pinned runs: ${web} ms, against ${native} native: ${(web / native).toFixed(2)}×`,
  );
  await page.close();
}

/**
 * Gives the benchmark the page's clock and its frames, so that no frame is cut short. Nothing is
 * drawn, since software would stand in for the graphics card.
 */
function takeOver() {
  const [realNow, waiting] = [performance.now.bind(performance), []];
  let now = 0;
  performance.now = () => now;
  window.requestAnimationFrame = (draw) => waiting.push(draw);
  for (const name of ["clear", "drawElements", "drawElementsInstanced"]) {
    WebGL2RenderingContext.prototype[name] = () => {};
  }
  window.playASecond = async () => {
    let work = 0;
    for (let frame = 0; frame < 60; frame++) {
      now += 1000 / 60;
      const started = realNow();
      for (const draw of waiting.splice(0)) {
        draw();
      }
      work += realNow() - started;
      await scheduler.yield();
    }
    return work;
  };
}

/** The throttled page's work for each second of a scene. Under 1,000 ms holds real time. */
async function scene(name) {
  const page = await newPage();
  await page.addInitScript(takeOver);
  await page.goto(`${ADDRESS}#${name}`);
  while (!(await page.title()).endsWith(" – Tangency")) {
    await page.evaluate(() => playASecond());
  }
  const session = await page.context().newCDPSession(page);
  await session.send("Emulation.setCPUThrottlingRate", { rate: THROTTLE });
  await page.locator("canvas").focus();
  await page.keyboard.press("Home");
  await page.keyboard.press("Space");
  const costs = [];
  while (costs.length < (name === "gas-100k" ? 2 : SPAN)) {
    costs.push(Math.round(await page.evaluate(() => playASecond())));
  }
  console.log(
    `${name.padEnd(16)} worst ${Math.max(...costs)} ms a second; all: ${costs.join(" ")}`,
  );
  await page.close();
}

await physics();
const named = process.argv.slice(2);
for (const file of readdirSync(new URL("../../assets/scenes", import.meta.url))) {
  const name = file.replace(".toml", "");
  if (named.length === 0 || named.includes(name)) {
    await scene(name);
  }
}
await browser.close();
