// Makes one file operation go wrong. Required with FAULT_STEP set, it kills its process at that step.
const fs = require("node:fs");

const STEPS = [
  "mkdirSync",
  "openSync",
  "writeFileSync",
  "fchmodSync",
  "fsyncSync",
  "renameSync",
  "unlinkSync",
  "rmdirSync",
];

/** Calls `onStep(number)` before each operation that changes the disk. Gives a function that puts `fs` back. */
function interceptWrites(onStep) {
  const originals = Object.fromEntries(STEPS.map((name) => [name, fs[name]]));
  let step = 0;
  for (const name of STEPS) {
    fs[name] = (...args) => {
      const isRead = name === "openSync" && !/w/.test(String(args[1]));
      // A torn write: half the text is there when the fault strikes.
      const tear = () => name === "writeFileSync" && originals[name](args[0], args[1].slice(0, args[1].length / 2));
      if (!isRead && !String(args[0]).includes(".lock")) onStep(++step, tear);
      return originals[name](...args);
    };
  }
  return () => Object.assign(fs, originals);
}

if (process.env.FAULT_STEP) {
  interceptWrites((step, tear) => {
    if (step !== Number(process.env.FAULT_STEP)) return;
    tear();
    process.kill(process.pid, "SIGKILL");
  });
}

module.exports = { interceptWrites };
