// The exported page in headless Chromium. FLIGHTWAKE_BIN names the binary, and CHROMIUM the browser.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

const HOSTILE = `"></script><img src=x onerror="document.title='ran'"> ![a](https://example.com/a.png) [b](javascript:1)`;

const dir = mkdtempSync(join(tmpdir(), "page-"));
const env = { PATH: process.env.PATH, HOME: dir, GIT_CONFIG_NOSYSTEM: "1" };
const git = (...args) => execFileSync("git", args, { cwd: dir, env });
const fw = (...args) => JSON.parse(execFileSync(process.env.FLIGHTWAKE_BIN, [...args, "--json"], { cwd: dir, env })).id;

git("init", "-q");
git("config", "user.name", "Test User");
git("config", "user.email", "test@example.com");
git("commit", "-q", "--allow-empty", "-m", "Begin");
const polling = fw("decide", "Poll the queue", "--why", "It is simple");
const listening = fw("decide", "Listen for jobs", "--why", "No idle load", "--supersedes", polling, "--tag", "speed");
fw("trap", "busy-writer", "--symptom", "資料庫被鎖住", "--cause", "x".repeat(400), "--path", "db/**/*.sql");
fw("decide", HOSTILE, "--why", HOSTILE, "--tag", '"><b>tag');
fw("record", "-m", "Broke the worker", "--state", "Broken", "--health", "red");
fw("record", "-m", "Mended the worker", "--state", "Workers run", "--tests", "12 passed", "--health", "green");
fw("export", "--html");

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
after(async () => {
  await browser.close();
  rmSync(dir, { recursive: true });
});

/** The page, with every request but its own and every error that it logs. */
async function open(options) {
  const page = await browser.newPage({ offline: true, ...options });
  const url = pathToFileURL(join(dir, ".flightwake/index.html")).href;
  const noise = [];
  page.on("request", (request) => request.url() === url || noise.push(request.url()));
  page.on("console", (message) => noise.push(message.text()));
  page.on("pageerror", (error) => noise.push(error.message));
  await page.goto(url);
  return { page, noise, titles: () => page.locator(".entry:not([hidden]) .title").allTextContents() };
}

test("stored text stays text, and nothing is loaded", async () => {
  const { page, noise } = await open();
  assert.equal(await page.locator("img, b, script + script, a[href^=javascript]").count(), 0);
  assert.match(await page.locator("#decision").textContent(), /<img src=x onerror=/);
  assert.deepEqual(noise, []);
});

test("search opens and marks what matches, in any script", async () => {
  const { page, titles } = await open();
  await page.keyboard.press("/");
  await page.keyboard.type("IDLE load");
  assert.deepEqual(await titles(), ["Listen for jobs"]);
  assert.ok(await page.getByText("No idle load").isVisible());
  assert.equal(await page.evaluate(() => CSS.highlights.get("found").size), 2);
  await page.fill("#words", "鎖住");
  assert.deepEqual(await titles(), ["busy-writer"]);
  await page.fill("#words", "zebra");
  assert.ok(await page.getByText("No entry matches.").isVisible());
});

test("filters combine, and a link shows its target despite them", async () => {
  const { page, titles } = await open();
  await page.selectOption("#kind", "record");
  assert.deepEqual(await titles(), ["Mended the worker", "Broke the worker"]);
  await page.selectOption("#kind", "decision");
  await page.selectOption("#tag", "speed");
  assert.deepEqual(await titles(), ["Listen for jobs"]);
  await page.click(`#e${listening} summary`);
  await page.getByRole("link", { name: "Poll the queue" }).click();
  await page.getByText("It is simple").waitFor();
  assert.equal(await page.inputValue("#tag"), "");
});

test("it follows the colour scheme, and fits a phone", async () => {
  const backgrounds = new Set();
  for (const colorScheme of ["light", "dark"]) {
    const { page } = await open({ colorScheme, viewport: { width: 340, height: 700 } });
    await page.click("#trap summary");
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 340);
    backgrounds.add(await page.evaluate(() => getComputedStyle(document.body).backgroundColor));
  }
  assert.equal(backgrounds.size, 2);
});

test("it reads without scripts", async () => {
  const { page } = await open({ javaScriptEnabled: false });
  assert.ok(await page.getByText("Workers run").isVisible());
  assert.ok(await page.locator("search").isHidden());
});
