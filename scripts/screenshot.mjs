// Makes the images of the README and the walkthrough from real cycles on the example brain, and media/icon.png.
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { scratchEnvironment, startCodeServer } from "./editor/code-server.mjs";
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
  await editor();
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

async function editor() {
  const brain = join(scratch, "brain");
  cpSync(join(root, "examples/brain"), brain, { recursive: true });
  const env = scratchEnvironment(join(scratch, "home"));
  const cli = (...args) =>
    JSON.parse(
      execFileSync(process.execPath, [join(root, "dist/cli.js"), ...args, "--brain", brain, "--json"], { env }),
    );
  const server = await startCodeServer(join(scratch, "editor"), {
    extensions: [await packVsix(join(scratch, "sleep-cycle.vsix"))],
    settings: {
      "workbench.colorTheme": "Dark Modern",
      "chat.disableAIFeatures": true,
      "editor.minimap.enabled": false,
    },
  });
  try {
    const view = { viewport: { width: 1280, height: 800 }, deviceScaleFactor: 1.5, colorScheme: "dark" };
    const workbench = await openWorkbench(browser, server.url, brain, view);
    const { page } = workbench;
    const shoot = async (name) => {
      await page.mouse.move(1000, 15);
      await page.locator(".monaco-hover:visible").waitFor({ state: "hidden" });
      await page.screenshot({ path: join(root, `docs/images/${name}.png`) });
    };
    await workbench.ready();
    await workbench.runCycle();
    await workbench.clearNotifications();
    await workbench.widenSidebar(450);
    const { title } = cli("queue").find(({ claims }) => claims.length > 1);

    for (const suffix of ["", "-light"]) {
      if (suffix) await workbench.useTheme("Light Modern", "vs");
      await workbench.openProposal(title);
      await workbench.card.getByText(title).waitFor();
      await workbench.editor.locator(".view-line .mtkb").first().waitFor();
      await workbench.lens("Drop Claim").first().waitFor();
      await shoot(`review${suffix}`);
      await workbench.command("View: Close All Editors");
      await workbench.command("Open Health Dashboard");
      await workbench.dashboard.locator(".tree").waitFor();
      await shoot(`dashboard${suffix}`);
      await workbench.command("View: Close All Editors");
    }
  } finally {
    await server.stop();
  }
}
