// Headless Chromium on the built site, which a plain static server on the loopback address serves.

import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname } from "node:path";
import { setTimeout } from "node:timers/promises";
import puppeteer from "puppeteer-core";
import { locate } from "../build/repository.js";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };
const PATIENCE_MILLISECONDS = 400_000;
const ON_SWIFTSHADER = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"];

export const quadpass = process.env.QUADPASS ?? locate("target/debug/quadpass");

/** What makes a worker's WebGL lack an extension. */
export const without = (name) => `() => {
  const { prototype } = WebGL2RenderingContext;
  const { getSupportedExtensions, getExtension } = prototype;
  prototype.getSupportedExtensions = function () { return getSupportedExtensions.call(this).filter((each) => each !== "${name}"); };
  prototype.getExtension = function (each) { return each === "${name}" ? null : getExtension.call(this, each); };
}`;

/** What makes a worker's WebGL call itself a GPU, for which the tuned kernels take other shapes, with a phone's limits. */
export function asAPhone() {
  const { prototype } = WebGL2RenderingContext;
  const { getParameter, MAX_DRAW_BUFFERS, MAX_COLOR_ATTACHMENTS, MAX_TEXTURE_SIZE } = prototype;
  const UNMASKED_RENDERER = 0x9246;
  const answers = {
    [UNMASKED_RENDERER]: "A phone",
    [MAX_DRAW_BUFFERS]: 4,
    [MAX_COLOR_ATTACHMENTS]: 4,
    [MAX_TEXTURE_SIZE]: 2048,
  };
  prototype.getParameter = function (name) {
    return answers[name] ?? getParameter.call(this, name);
  };
}

async function serve() {
  const server = createServer((request, response) => {
    const file = locate(`target/site${new URL(request.url, "http://localhost").pathname}`);
    if (!existsSync(file)) return void response.writeHead(404).end();
    response.writeHead(200, { "content-type": TYPES[extname(file)] ?? "image/png" }).end(readFileSync(file));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  return server;
}

export async function start(flags = process.env.CHROMIUM_FLAGS?.split(" ") ?? ON_SWIFTSHADER) {
  const [server, folder] = [await serve(), mkdtempSync(`${tmpdir()}/quadpass-`)];
  // No name may resolve, and Chromium's sandbox cannot start as root.
  const args = [...flags, "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];
  if (process.getuid?.() === 0) args.push("--no-sandbox");
  const browser = await puppeteer.launch({
    executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
    args,
    pipe: true,
    protocolTimeout: PATIENCE_MILLISECONDS,
    downloadBehavior: { policy: "allow", downloadPath: folder },
  });
  const page = await browser.newPage();
  page.setDefaultTimeout(PATIENCE_MILLISECONDS);
  await page.setViewport({ width: 1400, height: 1000 });
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  page.on("dialog", (dialog) => dialog.accept());

  return {
    page,
    errors,
    folder,
    text: (selector) => page.$eval(selector, (node) => node.textContent),
    until: (selector, pattern) =>
      page.waitForFunction(
        (at, source) => new RegExp(source).test(document.querySelector(at)?.textContent),
        {},
        selector,
        pattern.source,
      ),
    /** `inWorker` runs before the library does, to stand in for another driver. */
    async open(address, inWorker) {
      await page.goto("about:blank");
      const prefix = (code) => {
        const Whole = Blob;
        globalThis.Blob = function (parts, options) {
          return new Whole(options?.type === "text/javascript" ? [code, ...parts] : parts, options);
        };
      };
      const added = inWorker && (await page.evaluateOnNewDocument(prefix, `(${inWorker})();`));
      await page.goto(new URL(address, `http://127.0.0.1:${server.address().port}`).href);
      if (added) await page.removeScriptToEvaluateOnNewDocument(added.identifier);
    },
    /** Waits for the page's verdict, and returns its kind and its words. */
    async verdict() {
      const read = () => {
        const { className, textContent } = document.querySelector("#verdict");
        return className && className !== "busy" && `${className}: ${textContent}`;
      };
      return (await page.waitForFunction(read, { polling: "mutation" })).jsonValue();
    },
    /** Replaces the text in the editor, or that of one `file`. */
    async type(typed, file) {
      if (file) await page.click(`#tabs button::-p-text(${file})`);
      await page.focus(".cm-content");
      await page.keyboard.down("Control");
      await page.keyboard.press("a");
      await page.keyboard.up("Control");
      await page.keyboard.sendCharacter(typed);
    },
    /** Clicks a button, and returns the bytes of the file that it saves. */
    async download(selector, name) {
      await page.click(selector);
      for (let waited = 0; !existsSync(`${folder}/${name}`) && waited < PATIENCE_MILLISECONDS; waited += 50)
        await setTimeout(50);
      const bytes = readFileSync(`${folder}/${name}`);
      rmSync(`${folder}/${name}`);
      return bytes;
    },
    /** Has the next test start with nothing stored. */
    async forget() {
      await this.open("index.html");
      await page.evaluate(() => localStorage.clear());
    },
    async close() {
      await browser.close();
      server.close();
      rmSync(folder, { recursive: true });
    },
  };
}
