// Finds the editors and the browser that this machine has.
import { accessSync, constants, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";

const { env, platform } = process;

function isProgram(file) {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

function onPath(...names) {
  const folders = (env.PATH ?? "").split(delimiter).filter(Boolean);
  const suffixes = platform === "win32" ? [".exe", ".cmd"] : [""];
  return names.flatMap((name) => folders.flatMap((folder) => suffixes.map((suffix) => join(folder, name + suffix))));
}

/** A variable that is set is the only place looked at, so `none` turns a program off. */
function find(variable, places) {
  return (env[variable] ? [env[variable]] : places).find(isProgram);
}

export function hasDesktop() {
  return platform === "linux" ? Boolean(env.DISPLAY || env.WAYLAND_DISPLAY) : !env.SSH_CONNECTION;
}

/** VS Code's `code` command. The one in a remote terminal cannot load an extension from a folder. */
export function findCode() {
  const code = find("SLEEP_CYCLE_CODE", [
    ...onPath("code", "code-insiders", "codium"),
    "/Applications/Visual Studio Code.app/Contents/Resources/app/bin/code",
    join(env.LOCALAPPDATA ?? homedir(), "Programs/Microsoft VS Code/bin/code.cmd"),
  ]);
  return code && hasDesktop() && !realpathSync(code).includes("remote-cli") ? code : undefined;
}

export function findCodeServer() {
  const cached = join(homedir(), ".cache/sleep-cycle/code-server/bin/code-server");
  return find("SLEEP_CYCLE_CODE_SERVER", [cached, ...onPath("code-server")]);
}

export function findChromium() {
  return find("SLEEP_CYCLE_CHROMIUM", [
    ...onPath("chromium", "chromium-browser", "google-chrome", "google-chrome-stable"),
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  ]);
}

export function hasBrowserEditor() {
  return Boolean(findCodeServer() && findChromium());
}
