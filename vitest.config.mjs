import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    exclude: ["test/editor/**", "test/install/**", "test/real/**", "node_modules/**"],
    setupFiles: ["test/support/isolate.ts"],
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
