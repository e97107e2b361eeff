// Drives code-server's workbench in Chromium, as a person would. Every step waits for a condition.
import { chromium } from "playwright-core";
import { findChromium } from "./find.mjs";

const PATIENCE = 120_000;

export function launchBrowser() {
  return chromium.launch({
    executablePath: findChromium(),
    args: ["--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE 127.0.0.1", "--disable-gpu", "--disable-quic"],
  });
}

/** Opens a folder, or a workspace file, in a window with no earlier state. */
export async function openWorkbench(browser, url, folder, { payload, ...options } = {}) {
  const context = await browser.newContext({ viewport: { width: 1400, height: 1300 }, locale: "en-US", ...options });
  context.setDefaultTimeout(PATIENCE);
  const page = await context.newPage();
  const extra = payload ? `&payload=${encodeURIComponent(JSON.stringify(payload))}` : "";
  const isWorkspace = folder.endsWith(".code-workspace");
  await page.goto(`${url}/?${isWorkspace ? "workspace" : "folder"}=${encodeURIComponent(folder)}${extra}`);
  if (isWorkspace) await loadFolders(page);
  return new Workbench(page);
}

/** code-server often shows a workspace file that is new to it with no folders, until the window is reloaded. */
async function loadFolders(page) {
  const deadline = Date.now() + PATIENCE;
  for (;;) {
    try {
      return await page.locator(".explorer-folders-view .monaco-list-row").first().waitFor({ timeout: 15_000 });
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await page.reload();
    }
  }
}

class Workbench {
  constructor(page) {
    this.page = page;
    this.status = page.locator('[id="sleep-cycle.sleep-cycle.status"]');
    this.activity = page.locator(".activitybar .action-item", { has: page.locator('a[aria-label^="Sleep Cycle"]') });
    this.queue = page.locator(".pane", { has: page.locator('.pane-header[aria-label^="Review Queue"]') });
    this.health = page.locator(".pane", { has: page.locator('.pane-header[aria-label^="Graph Health"]') });
    this.history = page.locator(".pane", { has: page.locator('.pane-header[aria-label^="History"]') });
    this.dialog = page.locator(".monaco-dialog-box");
    const webview = (which) => page.frameLocator(`iframe.webview.ready${which}`).frameLocator("#active-frame");
    const inSideBar = '[src*="purpose=webviewView"]';
    /** The open proposal in words, under the queue. */
    this.card = webview(inSideBar);
    /** The webview in the editor: a question, or the dashboard. */
    this.sheet = webview(`:not(${inSideBar}):visible`);
    this.dashboard = this.sheet;
    this.editor = page.locator(".editor-group-container.active");
    this.tab = this.editor.locator(".tab.active");
    this.notices = page.locator(".notification-list-item").filter({ visible: true });
    this.typing = page.locator('[id="sleep-cycle.sleep-cycle.typing"]');
    this.input = page.locator(".quick-input-widget");
  }

  /** Waits until the brain has been read. */
  async ready() {
    await this.status.filter({ hasText: "Health" }).waitFor();
  }

  /** The status bar's figures. */
  async figures() {
    const [, score, pending] = /Health (\d+)%(?: · (\d+) pending)?/.exec(await this.status.innerText()) ?? [];
    return { score: Number(score), pending: pending === undefined ? undefined : Number(pending) };
  }

  /** Runs a command from the palette, which closes if anything takes the focus, and lists commands only on opening. */
  async command(title) {
    const deadline = Date.now() + PATIENCE;
    const attempt = { timeout: 10_000 };
    const exact = new RegExp(`${title.replace(/[.*+?()[\]]/g, "\\$&")}$`);
    const match = this.input.locator(".monaco-list-row .label-name", { hasText: exact }).first();
    for (;;) {
      try {
        await this.page.keyboard.press("F1");
        await this.input.locator("input[type=text]").fill(`>${title}`, attempt);
        // The palette closes if something takes the focus meanwhile, as the next proposal does.
        await match.click(attempt);
        return;
      } catch (error) {
        if (Date.now() > deadline) throw error;
        await this.page.keyboard.press("Escape");
      }
    }
  }

  choice(label) {
    return this.input.locator(".monaco-list-row", { hasText: label }).first();
  }

  /** Fills in the input box that shows `prompt`. */
  async answer(prompt, text) {
    await this.input.getByText(prompt).waitFor();
    await this.input.locator(".quick-input-box input").fill(text);
    await this.page.keyboard.press("Enter");
  }

  /** Waits for a notification and gives its text. */
  async notification(text) {
    return (await this.notice(text)).locator(".notification-list-item-message").innerText();
  }

  /** A toast fades, and one of a quick series never shows; either is then found behind the bell. */
  async notice(text) {
    const notice = this.notices.filter({ hasText: text }).first();
    const centre = this.page.locator(".notifications-center.visible");
    const unread = this.page.locator('[id="status.notifications"] .codicon-bell-dot');
    await notice.or(unread).or(centre).first().waitFor();
    if (!(await notice.isVisible()) && !(await centre.isVisible())) {
      await this.page.locator('[id="status.notifications"]').click();
    }
    await notice.waitFor();
    return notice;
  }

  async clearNotifications() {
    await this.command("Notifications: Clear All Notifications");
    await this.notices.first().waitFor({ state: "hidden" });
  }

  /** Runs a cycle from the palette and gives its closing message. */
  async runCycle(answerPrompts = async () => {}) {
    await this.clearNotifications();
    await this.command("Run Sleep Cycle");
    await answerPrompts();
    return this.notification(/new proposal|Nothing new|phases? .*failed/);
  }

  /** A tree draws only the rows in sight, so this pages through it until the row is one of them. */
  async row(pane, text) {
    // A row that shows only its subject gives its whole title to a screen reader.
    const row = pane
      .locator(".monaco-list-row", { hasText: text })
      .or(pane.getByRole("treeitem", { name: text }))
      .first();
    const deadline = Date.now() + PATIENCE;
    const scroll = () => pane.locator(".monaco-list-rows").evaluate((rows) => rows.style.top);
    // A row that is half under the edge of its pane cannot be clicked.
    const isInSight = () =>
      row.evaluateAll(([found]) => {
        if (!found) return false;
        const [{ top, height }, list] = [found, found.closest(".monaco-list")].map((each) =>
          each.getBoundingClientRect(),
        );
        return height > 0 && top + 9 >= list.top && top + 12 <= list.bottom;
      });
    while (!(await isInSight())) {
      if (Date.now() > deadline) throw new Error(`No row reads ${text}:\n${await pane.innerText()}`);
      const before = await scroll();
      await pane.locator(".monaco-list").press("PageDown");
      await pane.locator(".monaco-list").press("PageDown");
      if ((await scroll()) === before && !(await isInSight())) await pane.locator(".monaco-list").press("Home");
    }
    return row;
  }

  async openProposal(title) {
    await (await this.row(this.queue, title)).click({ position: { x: 80, y: 10 } });
    await this.showing(title);
  }

  /** Waits for the text of a proposal. Its tab has only the start of a long title. */
  async showing(title) {
    await this.tab.filter({ hasText: title.slice(0, 45).trim() }).waitFor();
    await this.editor.locator(".view-line").filter({ visible: true }).first().waitFor();
  }

  /** Waits until the keyboard is on this answer of a question's page. */
  async offering(answer) {
    await this.sheet.locator("button:focus", { hasText: answer }).waitFor();
  }

  /** The open groups in sight that have no row under them. With no group at all, that is the queue itself. */
  emptyGroups() {
    return this.queue.locator(".monaco-list-row").evaluateAll((all) => {
      const rows = all.sort((a, b) => a.dataset.index - b.dataset.index);
      const groups = rows.filter((row) => row.ariaExpanded === "true");
      const isEmpty = (group) => !(rows[rows.indexOf(group) + 1]?.ariaLevel > group.ariaLevel);
      return groups.length > 0 ? groups.filter(isEmpty).map(({ ariaLabel }) => ariaLabel) : ["the queue"];
    });
  }

  async unfold(title, pane = this.queue) {
    const row = await this.row(pane, title);
    if ((await row.getAttribute("aria-expanded")) !== "true") await row.locator(".monaco-tl-twistie").click();
  }

  async openFile(path) {
    await this.command("Go to File...");
    await this.input.locator("input[type=text]").fill(path);
    // Rows move as results arrive, so a click could land on another.
    await this.input.locator(".monaco-list-row.focused", { hasText: path.split("/").at(-1) }).waitFor();
    await this.page.keyboard.press("Enter");
    await this.tab.filter({ hasText: path.split("/").at(-1) }).waitFor();
    // Left where it is, the pointer raises a tooltip over the first lines.
    await this.page.mouse.move(0, 0);
  }

  /** The lens with this text, in the active editor. */
  lens(text) {
    return this.editor.locator(".codelens-decoration a", { hasText: text });
  }

  /** The line with this text, on the proposed side if the active editor is a diff. */
  line(text) {
    return this.editor
      .locator(".monaco-editor:not(.original-in-monaco-diff-editor) .view-line", { hasText: text })
      .last();
  }

  /** The names of the files in sight in a diff of several, from the top. */
  filesInSight() {
    return this.editor
      .locator(".multiDiffEntry .title.modified .label-name")
      .filter({ visible: true })
      .evaluateAll((names) =>
        names.sort((a, b) => a.getBoundingClientRect().y - b.getBoundingClientRect().y).map((name) => name.textContent),
      );
  }

  async reload() {
    const reloaded = this.page.waitForEvent("load");
    await this.command("Developer: Reload Window");
    await reloaded;
    await this.ready();
  }

  async useTheme(name, className) {
    await this.command("Preferences: Color Theme");
    await this.input.getByPlaceholder(/Select Color Theme/).fill(name);
    await this.input
      .locator(".label-name", { hasText: new RegExp(`^${name}$`) })
      .first()
      .click();
    await this.page.locator(`.monaco-workbench.${className}`).waitFor();
  }

  async widenSidebar(to) {
    const sidebar = await this.page.locator(".part.sidebar").boundingBox();
    await this.page.mouse.move(sidebar.x + sidebar.width, 400);
    await this.page.mouse.down();
    await this.page.mouse.move(to, 400, { steps: 5 });
    await this.page.mouse.up();
  }

  async clickOnRow(title, action, pane = this.queue) {
    const row = await this.row(pane, title);
    await row.hover();
    await row.getByRole("button", { name: action }).first().click();
  }

  async clickInTitleBar(action) {
    await this.editor.locator(".editor-actions").getByRole("button", { name: action }).click();
  }

  /** The editor's visible text, with its non-breaking spaces and wrapping undone. */
  async editorText() {
    return (await this.editor.locator(".editor-container").innerText()).replace(/\s+/g, " ");
  }

  close() {
    return this.page.context().close();
  }
}
