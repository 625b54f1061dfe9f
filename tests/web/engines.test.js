// The page in Firefox and in WebKitGTK, which has Safari's engine. Both need a display.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import test from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { onPath } from "./chromium.js";
import { ADDRESS, waitFor } from "./host.js";

/** WebDriver's codes for keys that type nothing. */
const [TAB, ENTER, CONTROL] = ["\ue004", "\ue007", "\ue009"];

const ENGINES = {
  Firefox: {
    driver: "geckodriver",
    capabilities: () => ({
      "moz:firefoxOptions": {
        binary: onPath("firefox-esr"),
        prefs: { "webgl.force-enabled": true },
      },
    }),
  },
  WebKitGTK: {
    driver: "WebKitWebDriver",
    capabilities: () => ({}),
    // While it compiles on a second thread, version 2.50 corrupts WebAssembly that is running.
    env: { JSC_useConcurrentJIT: "0" },
  },
};

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await new Promise((closed) => server.close(closed));
  return port;
}

/** Starts a browser that ends with the test, and gives a way to send it WebDriver's commands. */
async function start(t, { driver, capabilities, env }) {
  const port = await freePort();
  const server = spawn(onPath(driver), [`--port=${port}`], {
    stdio: "ignore",
    env: { ...process.env, ...env },
  });
  const request = async (method, path, body) => {
    const reply = await fetch(`http://127.0.0.1:${port}${path}`, {
      method,
      headers: { "content-type": "application/json" },
      body: JSON.stringify(body),
    });
    const { value } = await reply.json();
    assert.ok(reply.ok, `${path}: ${value?.message}`);
    return value;
  };
  let session;
  t.after(async () => {
    await (session && request("DELETE", session).catch(() => {}));
    server.kill();
  });
  await waitFor("the driver", () => request("GET", "/status").catch(() => false));
  const { sessionId } = await request("POST", "/session", {
    capabilities: { alwaysMatch: capabilities() },
  });
  session = `/session/${sessionId}`;
  return (command, body = {}) => request("POST", `${session}/${command}`, body);
}

for (const [name, engine] of Object.entries(ENGINES)) {
  test(`in ${name}, work outlasts a link, Back and a reload`, async (t) => {
    const send = await start(t, engine);
    const read = (expression) => send("execute/sync", { script: `return ${expression}`, args: [] });
    const expectTitle = (pattern) =>
      waitFor(`a title like ${pattern}`, async () =>
        pattern.test(await read("document.title")),
      ).catch(async (fault) => {
        assert.fail(
          `${fault.message}: ${await read("[document.title, location.hash, document.body.innerText]")}`,
        );
      });
    const act = async (source) => {
      await send("actions", { actions: [source] });
      await sleep(300);
    };
    /** Each chord is its keys, held down together. */
    const press = async (...chords) => {
      for (const chord of chords) {
        const all = (type, keys) => keys.map((value) => ({ type, value }));
        const actions = [...all("keyDown", [...chord]), ...all("keyUp", [...chord].reverse())];
        await act({ type: "key", id: "keys", actions });
      }
    };
    const click = (x, y) => {
      const presses = ["pointerDown", "pointerUp"].map((type) => ({ type, button: 0 }));
      return act({
        type: "pointer",
        id: "mouse",
        actions: [{ type: "pointerMove", x, y }, ...presses],
      });
    };
    const expectCircle = async () => {
      await expectTitle(/\(edited\)/);
      const scene = () => read("JSON.parse(history.state.visit).papers[0].text");
      await waitFor("the circle", async () => /shape = "circle"/.test(await scene()));
    };

    await send("url", { url: `${ADDRESS}#empty` });
    await expectTitle(/ – Tangency$/);
    await click(300, 300);
    await press("c");
    await click(300, 300);
    await expectCircle();

    await read("location.hash = 'billiards'");
    await sleep(300);
    // Don't save.
    await press(TAB, ENTER);
    await expectTitle(/^Billiards/);
    await read("history.back()");
    await expectCircle();

    await read("location.hash = 'lesson/impulse'");
    await expectTitle(/^Impulse/);
    await press(TAB, "6", ENTER);
    const progress = () => read("localStorage.getItem('/tangency/progress.json')");
    await waitFor("the answer", async () => /answered 6 \(right\)/.test(await progress()));
    await send("refresh");
    await expectTitle(/^Impulse/);
    await click(100, 500);
    await press(`${CONTROL}1`);
    await expectCircle();
    assert.equal(await read("document.getElementById('curtain').hidden"), true);
  });
}
