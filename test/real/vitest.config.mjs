import { defineConfig } from "vitest/config";

// Tests against other makers' real programs. `npm run test:agents` and `npm run test:llama` each pick their own.
export default defineConfig({
  test: {
    include: ["test/real/*.test.ts", "test/model/contract.test.ts"],
    setupFiles: ["test/support/isolate.ts"],
    fileParallelism: false,
    testTimeout: 900_000,
    hookTimeout: 120_000,
  },
});
