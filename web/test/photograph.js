// `node photograph.js FILE.png` takes the manual's picture of the built site: Life, with a cell as its own neighbour.

import { read } from "../build/repository.js";
import { start } from "./browser.js";

const site = await start();
const stub = read("docs/exercises/3-ping-pong/life/step.frag");
const slip = `float neighbours = 0.0;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++) neighbours += at(dx, dy);`;
await site.page.setViewport({ width: 1280, height: 830 });
await site.open("3-ping-pong.html");
await site.type(stub.replace(/\/\/ TODO.*\n.*/, slip));
await site.verdict();
await site.page.screenshot({ path: process.argv[2] });
await site.close();
