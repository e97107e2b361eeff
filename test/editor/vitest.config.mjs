import { defineConfig } from "vitest/config";
import { hasBrowserEditor } from "../../scripts/editor/find.mjs";

export default defineConfig({
  test: {
    include: [hasBrowserEditor() ? "test/editor/*.test.ts" : "test/editor/host.test.ts"],
    globalSetup: ["test/editor/support/setup.mjs"],
    // An editor and a browser keep two cores busy.
    fileParallelism: false,
    testTimeout: 600_000,
    hookTimeout: 600_000,
    expect: { poll: { timeout: 120_000, interval: 200 } },
  },
});
