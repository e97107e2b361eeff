#!/usr/bin/env node
/**
 * The `sleep-cycle` command. Each subcommand reads its flags, calls the engine, and prints the result for people or as
 * JSON. It exits with 1 if the work failed or was refused, and with 2 for bad usage.
 *
 * This file only picks the code to load. `health` and `recall` are built on their own, since loading the other commands
 * would add a fifth to the time that they take on 10,000 notes.
 */

const args = process.argv.slice(2);
/** Every flag that may stand before the command takes a value, except `--json`. */
const takesValue = (arg = ""): boolean => /^--[^=]+$/.test(arg) && arg !== "--json";
const command = args.find((arg, at) => !arg.startsWith("-") && !takesValue(args[at - 1]));

if (command === "health") void (require("./health-command") as typeof import("./health-command")).start();
else if (command === "recall") void (require("./recall-command") as typeof import("./recall-command")).start();
else void (require("./commands") as typeof import("./commands")).start();
