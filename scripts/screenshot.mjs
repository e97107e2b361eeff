// Makes docs/images/review.png from a real cycle on the example brain, and media/icon.png from the SVG.
import { cpSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startCodeServer } from "./editor/code-server.mjs";
import { hasBrowserEditor } from "./editor/find.mjs";
import { build, fail, install, packVsix, root } from "./project.mjs";

if (!hasBrowserEditor()) fail("Screenshots need code-server and Chromium.");
install();
build();
const { launchBrowser, openWorkbench } = await import("./editor/workbench.mjs");
const scratch = mkdtempSync(join(tmpdir(), "sleep-cycle-"));
const browser = await launchBrowser();
try {
  await icon();
  await review();
} finally {
  await browser.close();
  rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
}

async function icon() {
  const page = await browser.newPage({ viewport: { width: 256, height: 256 } });
  await page.setContent(`<style>
    body { margin: 0; height: 256px; display: grid; place-items: center; color: #f6e7b4 }
    div { padding: 36px; border-radius: 48px; background: #1f2750 }
    svg { display: block; width: 184px; height: 184px }
  </style><div>${readFileSync(join(root, "media/sleep-cycle.svg"), "utf8")}</div>`);
  await page.screenshot({ path: join(root, "media/icon.png"), omitBackground: true });
}

async function review() {
  const brain = join(scratch, "brain");
  cpSync(join(root, "examples/brain"), brain, { recursive: true });
  const server = await startCodeServer(join(scratch, "editor"), {
    extensions: [await packVsix(join(scratch, "sleep-cycle.vsix"))],
    settings: {
      "workbench.colorTheme": "Dark Modern",
      "chat.disableAIFeatures": true,
      "diffEditor.renderSideBySide": false,
    },
  });
  try {
    const view = { viewport: { width: 1280, height: 800 }, deviceScaleFactor: 1.5, colorScheme: "dark" };
    const workbench = await openWorkbench(browser, server.url, brain, view);
    const { page, queue } = workbench;
    await workbench.ready();
    await workbench.runCycle();
    await workbench.clearNotifications();

    const sidebar = await page.locator(".part.sidebar").boundingBox();
    await page.mouse.move(sidebar.x + sidebar.width, 400);
    await page.mouse.down();
    await page.mouse.move(470, 400, { steps: 5 });
    await page.mouse.up();

    // An addition to a note shows what a diff is better than a new note does.
    const titles = await queue.locator('.monaco-list-row[aria-level="2"] .label-name').allInnerTexts();
    await workbench.openProposal(titles.find((title) => title.startsWith("Add ")) ?? titles[0]);
    await workbench.editor.locator(".line-insert").first().waitFor();
    await workbench.editor.locator(".view-line .mtkb").first().waitFor();
    await page.mouse.move(900, 15);
    await page.locator(".monaco-hover:visible").waitFor({ state: "hidden" });
    await page.screenshot({ path: join(root, "docs/images/review.png") });
  } finally {
    await server.stop();
  }
}
