import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { PROVIDERS } from "../../src/model/providers";
import { inputsOf } from "../../src/model/providers/provider";

const manifest = JSON.parse(readFileSync("package.json", "utf8"));
const sections: { properties: object }[] = manifest.contributes.configuration;
const settings = Object.assign({}, ...sections.map(({ properties }) => properties));

it.each(PROVIDERS)("the manifest offers $name, and no workspace can change its settings", (provider) => {
  expect(settings["sleepCycle.model.provider"].enum).toContain(provider.name);
  for (const [name, { setting }] of inputsOf(provider)) {
    if (name !== "key") expect(settings[`sleepCycle.model.${setting}`]).toMatchObject({ scope: "machine" });
  }
});
