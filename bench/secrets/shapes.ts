/**
 * Ways in which people write a secret down, for measuring misses. They were written before the rules that they
 * measure. Every secret is made up when the benchmark runs, so this file holds nothing that a scanner would stop.
 */
import { createHash } from "node:crypto";

const DIGITS = "0123456789";
const HEX = `${DIGITS}abcdef`;
const LOWER = "abcdefghijklmnopqrstuvwxyz";
const UPPER = LOWER.toUpperCase();
const BASE62 = LOWER + UPPER + DIGITS;

/** A text in which `§` marks where the secret stands, and the secret. */
export type Shape = readonly [frame: string, secret: string];

/** The same seed gives the same secrets. */
export function shapesFor(seed: number): Record<string, Shape[]> {
  let drawn = 0;
  const pick = (among: string | string[]): string =>
    among[createHash("sha256").update(`${seed} ${drawn++}`).digest().readUInt32BE() % among.length] ?? "";
  const random = (length: number, alphabet = BASE62): string => Array.from({ length }, () => pick(alphabet)).join("");
  const word = (): string => pick(["Otter", "maple", "Harbour", "velvet", "Quince", "lantern"]);
  const chosen = (): string => `${word()}${random(2, DIGITS)}${pick(["!", "", "#", "$x"])}`;
  const generated = (): string => `${random(5)}${pick(DIGITS)}${pick("!%*-_")}${random(7)}`;
  const uuid = (): string => [8, 4, 4, 4, 12].map((length) => random(length, HEX)).join("-");
  const card = (start: string, length: number): string => {
    const body = start + random(length - start.length - 1, DIGITS);
    const sum = [...body].reverse().reduce((all, digit, at) => all + Number(at % 2 ? digit : "0246813579"[+digit]), 0);
    return body + ((10 - (sum % 10)) % 10);
  };
  const alone = (secret: string): Shape => ["Pasted from the console: § (rotate in spring)", secret];

  return {
    "Tokens with no name beside them": [
      `glpat-${random(20)}`,
      `dop_v1_${random(64, HEX)}`,
      `shpat_${random(32, HEX)}`,
      `SG.${random(22)}.${random(43)}`,
      `npm_${random(36)}`,
      `dckr_pat_${random(27)}`,
      `pplx-${random(48)}`,
      `r8_${random(37)}`,
      `dapi${random(32, HEX)}`,
      `GOCSPX-${random(28)}`,
      `${random(10, DIGITS)}:AA${random(33)}`,
      `lin_api_${random(40)}`,
      `ATATT3xFfGF0${random(170)}=${random(8, HEX).toUpperCase()}`,
      `AGE-SECRET-KEY-1${random(58, "QPZRY9X8GF2TVDW0S3JN54KHCE6MUA7L")}`,
      `tskey-auth-${random(12)}-${random(32)}`,
      `PMAK-${random(24, HEX)}-${random(34, HEX)}`,
    ].map(alone),
    Prose: [
      ["I changed the admin password to § this morning.", chosen()],
      ["The new wifi password at the cabin: §", chosen()],
      ["Use § as the password when it asks.", generated()],
      ["pw for the NAS is §", chosen()],
      ["Her API key (the paid one) was § until Friday.", random(32, HEX)],
      ["The PIN for the side door is §.", random(4, DIGITS)],
      ["Login: dana / §", chosen()],
      ["Here is the deploy token, `§`, keep it safe.", random(28)],
      ["**Passphrase** — §", `${word()}-${word()}-${word()}-${random(1, DIGITS)}`],
      ["## Router password\n\n§\n", generated()],
      ["Recovery code: §", `${random(5, LOWER + DIGITS)}-${random(4, LOWER)}7`],
      ["Heroku key §", uuid()],
    ],
    "Other languages": [
      ["Das WLAN-Kennwort lautet §.", chosen()],
      ["Le mot de passe du serveur est §", generated()],
      ["La contraseña del correo es §", chosen()],
      ["Senha do banco: §", chosen()],
      ["Новый пароль от почты — §", generated()],
      ["数据库的密码是§，不要外传。", generated()],
      ["パスワードは§です。", chosen()],
      ["비밀번호는 § 입니다", chosen()],
      ["Het wachtwoord is §", chosen()],
      ["Hasło do routera to §", generated()],
      ["API密钥：§", random(32)],
      ["Lösenordet är §", chosen()],
    ],
    Tables: [
      ["| Host | Token | Owner |\n|:--|:--|:--|\n| a | none | Bo |\n| ci | `§` | Al |", random(24)],
      ["| Field | Value |\n|---|---|\n| User | root |\n| Password | § |", chosen()],
      ["site,username,password\nexample.org,dana,§", generated()],
      ["Dienst | Passwort\n--- | ---\nDrucker | §", chosen()],
      ["name\tapi key\nmaps\t§", random(30)],
    ],
    "Configuration and code": [
      ["<password>§</password>", chosen()],
      ['<add key="SmtpPassword" value="§" />', generated()],
      ["define('DB_PASSWORD', '§');", generated()],
      ['os.environ["MAPS_KEY"] = "§"', random(30)],
      ['const dbPassword: string = "§";', chosen()],
      ['conn.setPassword("§");', chosen()],
      ['let api_token: &str = "§";', random(32, HEX)],
      ["machine example.org login dana password §", chosen()],
      ["requirepass §", generated()],
      ["spring.datasource.password=§", word()],
      ["client_secret: >-\n  §", random(40)],
      ['network={\n  ssid="home"\n  psk="§"\n}', chosen()],
      ["PrivateKey = §", `${random(43)}=`],
      ['{"auths":{"r.example.org":{"auth":"§"}}}', `${random(38)}==`],
      ["ALTER USER app IDENTIFIED BY '§';", chosen()],
      ["ENV SESSION_SECRET §", random(32, HEX)],
      ['requests.get(url, auth=("dana", "§"))', generated()],
      ['variable "db_password" {\n  default = "§"\n}', generated()],
    ],
    Commands: [
      ["redis-cli -h cache -a § ping", generated()],
      ["aws configure set aws_secret_access_key §", random(40)],
      ["gh secret set DEPLOY --body §", random(30)],
      ["echo '§' | docker login -u dana --password-stdin", generated()],
      ["openssl pkcs12 -export -passout pass:§", chosen()],
      ["keytool -list -storepass §", chosen()],
      ['$pw = ConvertTo-SecureString "§" -AsPlainText', generated()],
      ["curl -H 'X-Api-Key: §' localhost", uuid()],
      ["curl -b 'sessionid=§' localhost", random(32, LOWER + DIGITS)],
      ["sqlcmd -S db -U sa -P §", generated()],
    ],
    URLs: [
      ["https://example.org/v1/geo?q=Oslo&key=§", random(32, HEX)],
      ["https://b.example.org/f?X-Amz-Expires=60&X-Amz-Signature=§", random(64, HEX)],
      ["https://discord.com/api/webhooks/112233445566778899/§", random(68)],
      ["https://example.org/reset-password/§", random(40)],
      ["jdbc:postgresql://db/app?user=app&password=§&ssl=true", random(12)],
      ["amqps://worker:§@queue.example.org/jobs", random(16)],
      ["otpauth://totp/Shop:dana?secret=§&issuer=Shop", random(32, `${UPPER}234567`)],
    ],
    Cards: [
      ["Paid with §.", card("4", 16)],
      ["Company card §", card("53", 16).replace(/\d{4}(?!$)/g, "$&-")],
      ["Amex: §", card("37", 15).replace(/^(.{4})(.{6})/, "$1 $2 ")],
      ["exp 09/30, CVV §", random(3, DIGITS)],
    ],
  };
}
