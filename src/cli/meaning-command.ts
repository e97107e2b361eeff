/** `sleep-cycle meaning` turns the local model on and off. Typing the command is the user's consent to its download. */
import { resolve } from "node:path";
import type { Command } from "commander";
import { counted, Refusal } from "../base";
import { installedModel, meaningPlaces } from "../model/meaning/local-model";
import { downloadOffer, type ModelFiles } from "../model/meaning/usual-model";
import { invocationOf } from "./invocation";
import { nonEmpty, outputOf, repeated } from "./options";
import { clearProgress, plain, showProgress } from "./terminal";

export function addMeaningCommand(program: Command): void {
  const meaning = program.command("meaning").description("match by meaning, with a small model on this machine");

  meaning
    .command("status", { isDefault: true })
    .description("say whether it is on, and with which model")
    .action((_flags: unknown, command: Command): void => showStatus(command));

  meaning
    .command("on")
    .description("download the model, and use it for all your brains")
    .option("--from <dir>", "copy the model from this folder instead", nonEmpty)
    .action(async ({ from }: { from?: string }, command: Command): Promise<void> => {
      const { installModel, modelInFolder } = await import("../model/meaning/install");
      await installModel(await (from ? modelInFolder(resolve(from)) : download()), meaningPlaces());
      showStatus(command);
    });

  meaning
    .command("update")
    .description("have it read this brain now; otherwise a recall starts that in the background")
    .option("--transcripts <dir>", "a folder of transcripts (default: $AOPS_SESSIONS); repeatable", repeated)
    .action(async (_flags: unknown, command: Command): Promise<void> => {
      if (!installedModel(meaningPlaces())) throw new Refusal("Meaning is off. `sleep-cycle meaning on` turns it on.");
      const { engine, output } = invocationOf(command);
      let read = 0;
      const onMade = (made: number, of: number): void => {
        read = made;
        showProgress(`Read ${made} of ${counted(of, "passage")}`);
      };
      await engine.updateMeaning({ wait: true, onMade }).finally(clearProgress);
      output({ read }, () => `The model has read ${counted(read, "new passage")}.`);
    });

  meaning
    .command("off")
    .description("delete the model")
    .action(async (_flags: unknown, command: Command): Promise<void> => {
      await (await import("../model/meaning/install")).removeModel(meaningPlaces());
      showStatus(command);
    });
}

function showStatus(command: Command): void {
  const model = installedModel(meaningPlaces());
  outputOf(command).output(
    { on: model !== undefined, model: model?.origin ?? null, folder: model?.folder ?? null },
    () =>
      model
        ? `Meaning is on, with ${plain(model.origin)}. The model is kept in ${plain(model.folder)}.`
        : `Meaning is off. \`sleep-cycle meaning on\` downloads ${downloadOffer()}.`,
  );
}

async function download(): Promise<ModelFiles> {
  const [{ downloadModel }, { proxiedFetch }] = await Promise.all([
    import("../model/meaning/hub"),
    import("./proxied-fetch"),
  ]);
  showProgress(`Downloading ${downloadOffer()}`);
  const onProgress = (share: number): void =>
    showProgress(`Downloading ${downloadOffer()}: ${Math.floor(100 * share)}%`);
  return downloadModel({
    fetch: proxiedFetch,
    onProgress: process.stderr.isTTY ? onProgress : undefined,
  }).finally(clearProgress);
}
