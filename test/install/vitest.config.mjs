import { defineConfig } from "vitest/config";

// npm keeps the real home here, for its cache and registry settings. The product is still given a scratch one.
export default defineConfig({
  test: { include: ["test/install/*.test.ts"], testTimeout: 900_000, hookTimeout: 120_000 },
});
