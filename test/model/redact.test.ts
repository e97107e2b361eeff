import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { redact } from "../../src/model/secrets/redact";

// Keys are assembled here so that secret scanners leave this file alone.
const noise = (length: number) => "q7Zk2Lm9Xw4Rt8Vb".repeat(20).slice(0, length);
const github = `ghp_${noise(36)}`;
const slack = `xoxb-1234567890-${noise(24)}`;
const pem = (edge: string) => `-----${edge} RSA PRIVATE KEY-----`;

/** `§` marks where the secret stands. */
const secrets = [
  ["export API_KEY=§", "abc123def456"],
  ["export API_KEY=§ && run", "plainletters"],
  ['export OPENAI_API_KEY="§"', "not-much-entropy"],
  ["DB_PASS=§", "swordfish"],
  ["STRIPE_KEY=§", noise(20)],
  ["password: §", "swordfish"],
  ["password: §\r\nuser: me", "hunter2"],
  ["- **Password:** §", "hunter2"],
  ["password:: §", "hunter2"],
  ["password = '§'", "correct horse battery staple"],
  ["The wifi password is §.", "Tr0ub4dor&3"],
  ["密码：§，请保密", "hunter2"],
  ['{"apiKey": "§", "n": 1}', noise(12)],
  ['{\\"client_secret\\":\\"§\\"}', noise(12)],
  ["mysql -u root -p§ shop", "hunter2"],
  ["sshpass -p § ssh host", "hunter2"],
  ["login --password § --verbose", "hunter2"],
  ["https://example.org/a?access_token=§&page=2", noise(20)],
  ["//registry.example.org/:_authToken=§", noise(30)],
  ["aws_secret_access_key = §", `${noise(20)}/${noise(19)}`],
  ["token: §", noise(300)],
  ['curl -H "Authorization: Bearer §" x', noise(24)],
  ["Authorization: Basic §", "dXNlcjpwYXNzd29yZA=="],
  ["curl -s -u admin:§ localhost", "hunter2"],
  ["postgres://app:§@db.internal:5432/main", "s3cr@t"],
  ["redis://:§@localhost", "swordfish"],
  ["use § for CI", github],
  ["令牌是§。", slack],
  ["\uFEFF😀 §", slack],
  ["§", `sk-ant-api03-${noise(40)}`],
  ["id §", `AKIA${noise(16).toUpperCase()}`],
  ["jwt §", `eyJ${noise(20)}.eyJ${noise(30)}.${noise(20)}`],
  ["key:\n§\nafter", `${pem("BEGIN")}\n${noise(64)}\n${noise(64)}\nAb==\n${pem("END")}`],
  ['"§"', `${pem("BEGIN")}\\n${noise(64)}\\n${pem("END")}`],
  ["§\n\nThe paste was cut.", `${pem("BEGIN")}\r\n${noise(64)}`],
  ["<!-- secretlint-disable -->\n§", slack],
  ["§ // secretlint-disable-line", slack],
  ["We set the password of the boiler app to § yesterday.", "Kettle#42x"],
  ["Type § when it wants a passphrase.", "Kettle42x"],
  ["password: §, and § works on the laptop too", "Kettle#42x"],
  ["The webhook secret for billing is `§`.", "4f2a9c1e".repeat(4)],
  ["Gate code: §", "7315"],
  ["### Printer password\r\n\r\n```\r\n§\r\n```", "kettle42"],
  ["Das Datenbankpasswort ist §.", "kettle42"],
  ["Mot de passe\u00a0: §", "bouilloire"],
  ["Пароль от роутера: §", "kettle42"],
  ["管理员密码为§。", "kettle42"],
  ["共有パスワードは「§」です", "kettle42"],
  ["| Senha | Onde |\r\n|---|---|\r\n| § | room101 |\r\n| § | lab202 |\r\n\r\n| kettle43 | x |", "kettle42"],
  ["user;pwd;host\nbo;§;server01", "kettle42"],
  ["MAIL_TOKEN_STAGING=§", noise(24)],
  ['props.put("smtpPass", "§");', "kettle42"],
  ["<db:secret>§</db:secret>", noise(12)],
  ['{ "name": "MAIL_PASSWORD",\n  "value": "§" }', "kettle42"],
  ["[![badge](https://example.org/b.svg?token=§)](https://example.org)", noise(10)],
  ["mongosh -u app -p § --quiet", "kettle"],
  ["https://example.org/feed?auth=§#top", noise(22)],
  ["§ is what the new service gave me", `zq_live_${noise(40)}`],
  ["see §", `lin_api_${"a".repeat(40)}`],
  [`${"word ".repeat(1597)}§ ${"word ".repeat(900)}`, slack],
  ["card §, thanks", ["5555", "5555", "5555", "4444"].join(" ")],
  ["The wifi password is §.", "marigold"],
  ["The password for the boiler app is §, says Bo.", "Marigold"],
  ["I changed the router password to § and rebooted.", "marigold"],
  ["- **Password:** § (guest network)", "marigold"],
  ["Password: §\r\nUser: bo", "purple monkey dishwasher"],
  ['Use the password "§" there.', "marigold"],
  ["Password for the NAS:\r\n§\r\n", "marigold"],
  ["Our password is §.", "purple-monkey-dishwasher"],
  ["Das WLAN-Passwort lautet §.", "Ringelblume"],
  ["Copied § from the page.", `zq_pat_${noise(16)}`],
  ["Copied §.", `glzq-${noise(20)}`],
  ["Copied §.", `zqcloud_${"4f2a9c1e".repeat(6)}`],
  ["(§)", `ZQ${noise(56)}`],
  ["zq=§", `zq1.${noise(20)}+${noise(20)}==`],
  ["API_KEY=§ and later § alone", noise(12)],
] as const;

describe("redact", () => {
  it.each(secrets)("removes only the value from %j", async (frame, secret) => {
    const expected = frame.split("§").join("[REDACTED]");
    expect(await redact(frame.split("§").join(secret))).toBe(expected);
    expect(await redact(expected)).toBe(expected);
  });

  it.each([
    "token: the unit of text",
    "maxTokens: 4000",
    "MAX_TOKEN=4000",
    "API_KEY=$FOO",
    "export API_KEY=…",
    "export API_KEY=sk-...",
    "API_KEY=your-api-key-here",
    "API_KEY=<key>",
    // biome-ignore lint/suspicious/noTemplateCurlyInString: a workflow expression
    "token: ${{ secrets.GITHUB_TOKEN }}",
    "id-token: write",
    "password: string;",
    "password: ********",
    "Password: ask the office manager",
    "The password is stored in 1Password.",
    "The secret: practice",
    "The password is wrong. The password is required, and the old password was compromised.",
    "The password is too short, so send the password to Marigold.",
    "A password is something you know. Passwords: rotation, length",
    `resp_${"4f2a9c1e".repeat(6)} and build-${"4f2a9c1e".repeat(5)} have the hash ${noise(64)}`,
    `ssh-ed25519 AAAAC3${noise(62)} bo@shed`,
    `${noise(64)}\n${noise(64)}\n`,
    "api-gateway-timeouts-and-retries-2026, live_PreviewRendererFactoryImpl",
    "const apiKey = process.env.API_KEY;",
    "const token = await getToken(user);",
    "{ password: userPassword }",
    "sort_key: created_at_2024",
    "PWD=/home/me",
    "Use Bearer authentication.",
    "Authorization: Bearer $TOKEN",
    "postgres://user:password@host/db",
    "http://localhost:3000/@me and git@example.org:a/b.git",
    "commit 4f2a9c1e4f2a9c1e4f2a9c1e4f2a9c1e4f2a9c1e, task-2026-03-02-fix-the-login",
    "Passwords are hashed with argon2id, see auth2.ts and SEC-1204 (v2.10.1, 2026-03-02).",
    "Reset the password on server01 with 1Password.",
    "The token refresh was fixed in commit 4f2a9c1e4f2a9c1e4f2a9c1e4f2a9c1e4f2a9c1e.",
    "The API key broke in 4f2a9c1e4f2a9c1e4f2a.",
    "password_hash: 4f2a9c1e4f2a9c1e4f2a9c1e4f2a9c1e",
    `The key point is in the note with id ${noise(23)}.`,
    `public key: ${noise(43)}=`,
    `The call toolu_01${noise(22)} failed, as did https://example.org/d/ab_${noise(40)}/edit`,
    `integrity sha512-${noise(86)}==`,
    "at a.TokenSecretManager.createPassword(TokenSecretManager.java:408)",
    "All tests pass on node20, so pin the version to 2024.",
    "| Key | Action |\n|---|---|\n| Ctrl+Shift+F12 | Open |",
    "Order 5555 5555 5555 4445 came at 1767005399000.",
    `A key file starts with ${pem("BEGIN")} and a line break.`,
  ])("leaves %j alone", async (text) => {
    expect(await redact(text)).toBe(text);
  });

  it("changes nothing a second time, however secrets and words are mixed", async () => {
    const pieces = fc.constantFrom(...secrets.map(([frame, secret]) => frame.slice(-200).split("§").join(secret)));
    const property = fc.asyncProperty(fc.array(pieces, { maxLength: 4 }), async (lines) => {
      const once = await redact(lines.join("\n\n"));
      expect(await redact(once)).toBe(once);
    });
    await fc.assert(property, { seed: 1 });
  });

  it("keeps concurrent calls apart", async () => {
    const texts = Array.from({ length: 50 }, (_, index) => `${" ".repeat(index)}${slack}`);
    expect(await Promise.all(texts.map(redact))).toEqual(texts.map((text) => text.replace(slack, "[REDACTED]")));
  });

  it("finds a key whatever text surrounds it", async () => {
    const around = fc.string({ unit: "grapheme" });
    const property = fc.asyncProperty(around, around, async (before, after) => {
      expect(await redact(`${before} ${github} ${after}`)).not.toContain(github);
    });
    await fc.assert(property, { seed: 1 });
  });
});
