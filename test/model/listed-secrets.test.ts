import { expect, test } from "vitest";
import { redact } from "../../src/model/secrets/redact";

test.each([
  ["# Passwords\n\n- Library: §\n\n## Old\n\n- Gym: §\n", "B00kw0rm!x"],
  ["### Wifi passwords\r\n\r\n* **Attic:** §\r\n", "tulip77"],
  ["My logins:\n1. Ferry - anna / §\n", "F3rry!man"],
  ["- Passwörter\n\t- Bank: §\n", "sonnenblume"],
  ["**PINs**\n\n- Bike: §\n", "40917"],
  ["The OTP key for the forge is §.", "KRSXG5CTMVRXEZLU"],
  ["7z a -p§ scans.7z scans", "Fern8gully"],
  ["unrar x -p§ scans.rar", "Fern8gully"],
  ["rar a -hp§ scans.rar", "Fern8gully"],
  ["zip -rP § scans.zip scans", "Fern8gully"],
  ["unzip -P§ scans.zip", "Fern8gully"],
  ["mysqlimport -u ann -p§ shop", "Fern8gully"],
  ["**Locker combo:** §", "7-41-19"],
  ["The combination to the office safe is §.", "R20 L35 R5"],
  ["2FA seed: §", "krsx g5ct mvrx ezlu"],
  ["Recovery codes are § and no more.", "3310-9942, 5521-7780"],
  ["## Backup codes\n\n- §\n", "1234 9876\n- a1b2c-d3e4f"],
  ["Jo changed the router password today. The new one is §.", "R0uter!pine"],
])("%j loses its secret", async (frame, secret) => {
  expect(await redact(frame.replaceAll("§", secret))).toBe(frame.replaceAll("§", "[REDACTED]"));
});

test.each([
  "## Passwords\n\n- Keep them in KeePass2 or on paper, never in mail.\n\n## Films\n\n- Best: Se7en!x\n",
  "## Password hashing\n\n- Library: libsodium23\n",
  "Run unzip -p scans.zip, then mkdir -p scans. A safe combination is 2 parts sand to 1 of lime.",
  "- Passwords\n- Printer: Laser4000x\n",
  "The backup codes are kept with your will. Backup codes: 2026-03-01.",
  "We fixed the password form. The commit is 3f9a2c1d. The server is Mars2000x.",
])("%j stays", async (text) => {
  expect(await redact(text)).toBe(text);
});
