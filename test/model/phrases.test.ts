import { expect, test } from "vitest";
import { redact } from "../../src/model/secrets/redact";

const WORDS = "legal winner thank year wave sausage worth useful legal winner thank yellow".split(" ");
const ROW = WORDS.join(" ");

test.each([
  ["Seed phrase: ", ROW, "\nBuy flour today."],
  ["**Recovery phrase:** ", `${ROW} ${ROW}`, ""],
  ["My recovery phrase for the old wallet is ", ROW, " and it works."],
  ['MNEMONIC="', ROW, '"'],
  ['{"seedPhrase": "', ROW, '"}'],
  ["## Seed words\n\n", WORDS.map((word, at) => `${at + 1}. ${word}`).join("\n"), "\n\nNext week"],
  ["Recovery phrase:\n- ", WORDS.join("\n- "), ""],
  ["Mnemonic:\n```\n", ROW, "\n```"],
  ["Wallet seed: ", WORDS.join(", "), "."],
  ["Passphrase: ", "purple otter eats the moon", "\nBuy flour."],
  ["The passphrase is ", "purple otter candle moon", "."],
  ["Passphrase for the laptop: ", "purple-otter-candle", ""],
  ['The pass phrase is "', "an otter in the moon", '", she said.'],
])("redacts the words after %j", async (before, secret, after) => {
  expect(await redact(before + secret + after)).toBe(`${before}[REDACTED]${after}`);
});

test.each([
  "The recovery phrase is kept in the safe at the bank, and nobody but Ines has ever seen what it says.",
  "Seed phrase: never share these words with anyone who asks for them over the phone",
  "The passphrase is too short to be safe.",
  "The passphrase is required every single time.",
  "Passphrase: stored in the vault",
  "Passphrase: ask Ines for it",
  "Passphrase rules: four random words or more",
  "Mnemonic: every good boy does fine",
])("leaves %j", async (text) => expect(await redact(text)).toBe(text));
