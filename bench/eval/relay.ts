// Saves each request to a model as DIR/NNN.request.md and waits for DIR/NNN.answer.json.
//   node scripts/run-ts.mjs bench/eval/relay.ts DIR               serves until stopped, and prints its URL
//   node scripts/run-ts.mjs bench/eval/relay.ts DIR COMMAND…      serves for one command, as its model
import { spawn } from "node:child_process";
import { resolve } from "node:path";
import { startRelay } from "./relay-server";

async function main([folder, command, ...args]: string[]): Promise<void> {
  if (!folder) throw new Error("Usage: node scripts/run-ts.mjs bench/eval/relay.ts DIR [COMMAND…]");
  const relay = await startRelay(resolve(folder), console.error);
  if (!command) return console.log(relay.url);
  const env = { ...process.env, ANTHROPIC_BASE_URL: relay.url, ANTHROPIC_API_KEY: "relay" };
  try {
    process.exitCode = await new Promise<number>((done, fail) =>
      spawn(command, args, { env, stdio: "inherit" })
        .on("error", fail)
        .on("close", (code) => done(code ?? 1)),
    );
  } finally {
    await relay.close();
  }
}

main(process.argv.slice(2)).catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
