/** Secrets that need no name: their own form, or their place in a URL or a command, gives them away. */
import type { Range } from "../../markdown";
import { isPlaceholder } from "./values";

/** Each match ends with the secret, which is its first group. */
const SHAPES: readonly RegExp[] = [
  /:\/\/[^\s:/?#]{0,200}:(?!\d{1,5}[/?#])([^\s/"'`]{1,300})(?=@[\w[])/g,
  /:\/\/((?=[a-z_-]{0,40}\d)[\w-]{20,300})(?=(?::x-oauth-basic)?@)/gi,
  /\bBearer[ \t]{1,4}((?=[\w.~+/-]{0,100}\d|[a-z]{20})[\w.~+/-]{7,}[\w-]=*)/gi,
  /\bAuthorization["']?:[ \t"']{0,4}(?:Basic|Bearer|Token)[ \t]{1,4}(?![A-Z_]+\b(?<=TOKEN|KEY))([\w.~+/-]{7,}[\w-]=*)/gi,
  /\bcurl\b[^\n]{0,200}? (?:-u|--user) ["']?[^\s:]{1,100}:([^\s"']{1,300})/g,
  /\b(?:mysql[a-z]{0,8}|mariadb|7z[arz]?)\b[^\n]{0,200}? -p["']?([^\s"'`]{3,300})/g,
  /(?<![\w.])(?:un|win)?rar\b[^\n]{0,200}? -h?p["']?([^\s"'`]{3,300})/gi,
  /(?<![\w.])(?:un)?zip\b[^\n]{0,200}? -[a-z]{0,4}P ?["']?([^\s"'`-][^\s"'`]{3,300})/g,
  // The numbers that open a safe or a lock.
  /\b(?:(?:safe|vault|(?:pad)?lock(?:er|box)?)(?:['’]s)? (?:combination|combo|code)|(?:combination|combo|code) (?:for|to|of) (?:\w+ ){0,3}(?:safe|vault|(?:pad)?lock(?:er|box)?))(?: is| was)?[ \t:=*"'`–—-]{1,6}([LR]?\d{1,3}[LR]?(?:(?:, |[ ,./–-]| - )[LR]?\d{1,3}[LR]?){2,5}|\d{3,8})(?!\w)/gi,
  /\b(?:sshpass|docker login\b[^\n]{0,200}?) -p ?["']?([^\s"'`]{3,300})/g,
  /\b(?:redis-cli\b[^\n]{0,200}? -a|(?:sqlcmd|bcp|zip|unzip|mosquitto_[ps]ub|ipmitool)\b[^\n]{0,200}? -P|ldap[a-z]+\b[^\n]{0,200}? -w|(?:mongo[a-z]*|[a-z]+ login)\b[^\n]{0,200}? -p) ["']?([^\s"'`-][^\s"'`]{3,300})/g,
  /\bConvertTo-SecureString (?:-String )?["']([^"'\n]{3,300})/g,
  /(?:\bauth ?= ?|Auth|Credentials?|\.login)\(["'][^"'\n]{1,100}["'], ?["']([^"'\n]{3,300})/g,
  /(?<![\w-])(eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*)/g,
  /\b((?:AKIA|ASIA)[A-Z\d]{16}\b|AIza[\w-]{35}|hf_[A-Za-z]{34}\b)/g,
  /(?<![\w-])((?:sk-|[sr]k_(?:live|test)_|whsec_|gh[pousr]_|github_pat_|glpat-|hf_|gsk_|xai-|pypi-AgE)(?=[\w-]{0,60}[A-Za-z\d]{12})(?=[\w-]{0,60}\d)[\w-]{16,})/g,
  // Tokens of Databricks, DigitalOcean, Google, Postman, Atlassian, age and Telegram, which neither secretlint nor tokens.ts finds.
  /\b(dapi[\da-f]{32}(?:-\d)?|do[opr]_v1_[\da-f]{64}|GOCSPX-[\w-]{28}|PMAK-[\da-f-]{59}|ATATT3[\w=-]{100,}|AGE-SECRET-KEY-1[A-Z\d]{58})/g,
  /(?<!\d)(\d{8,10}:AA[\w-]{33})/g,
  // The END line is optional, since pasted keys get cut short.
  /(-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:(?:[\s>]|\\[rn]){1,40}(?:Proc-Type|DEK-Info|Version|Comment): [^\r\n\\]{0,100}){0,4}(?:(?:[\s>]|\\[rn]){0,40}[A-Za-z\d+/=]{16,})+(?:(?:[\s>]|\\[rn]){1,40}[A-Za-z\d+/=]{1,15}(?=[\r\n\\]| -|$)){0,2}(?:(?:[\s>]|\\[rn]){0,40}-----END [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----)?)/g,
];

export function findShapes(text: string): Range[] {
  const spans: Range[] = [];
  for (const shape of SHAPES) {
    for (const { 0: whole, 1: secret = "", index } of text.matchAll(shape)) {
      const end = index + whole.length;
      if (!isPlaceholder(secret) && !/^pass$/i.test(secret)) spans.push([end - secret.length, end]);
    }
  }
  return spans;
}
