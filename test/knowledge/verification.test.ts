import { describe, expect, test } from "vitest";
import { daily, makeBrain, scratchFolder } from "../support/brain";

/** The source's day is a Wednesday. */
async function propose(body, text, quote = body) {
  const brain = makeBrain(daily("2026-03-04", body));
  const claims = [{ text, quote, source: "daily/20260304-daily.md" }];
  return (await brain.engine.propose({ title: "Subject", consumer: "Next time", claims })).claims[0];
}

describe("a claim that says more than its quotation is refused", () => {
  test.each([
    ["The restore takes 38 minutes.", "The restore takes 83 minutes.", "number 83"],
    ["The pressure must stay under 2 bar.", "The pressure must stay over 2 bar.", "opposite"],
    ["Run the backup before the import.", "Run the backup after the import.", "opposite"],
    ["~~Use a gas hob in the kitchen~~", "Use a gas hob in the kitchen.", "struck out"],
    ["The restore takes 38 minutes.", "The restore takes 38 hours.", "another unit"],
    ["The cats Mitzi, Olaf and Pip need jabs.", "All 4 cats need jabs.", "number 4"],
    ["The cats Mitzi, Olaf and Pip need jabs.", "The cats need jabs in 3 weeks.", "number 3"],
    ["The choir sings in NYC this season.", "The choir sings in New Orleans this season.", "nowhere in its source"],
    ["The restore takes 138 minutes.", "The restore takes 38 minutes.", "number 38"],
    ["The restore takes a long while.", "The restore takes forty minutes.", "number forty"],
    ["The restore takes three days in all.", "The restore takes one day.", "number one"],
    ["The table has 5 rows in all.", "The table has 5 million rows.", "number 5 million"],
    ["The freezer must stay at -18 degrees.", "The freezer must stay at 18 degrees.", "number 18"],
    ["The fix needs Python 3.10 at least.", "The fix needs Python 3.1.", "number 3.1"],
    ["The backup starts at 2 am sharp.", "The backup starts at 14:00.", "number 14:00"],
    ["The upload limit is 20 MB per file.", "The upload limit is 20 GB.", "another unit"],
    ["We decided to replace the pump.", "They decided in December to replace the pump.", "December"],
    ["The pump is serviced every month.", "The pump is serviced every Monday.", "Monday"],
    ["We may replace the old pump.", "The pump is replaced in May.", "May"],
    ["The pump failed yesterday at last.", "The pump failed on 2026-03-02.", "2026-03-02"],
    ["The pump failed last Friday again.", "The pump failed on 2026-03-06.", "2026-03-06"],
    ["The lease ends on 16 April, they said.", "The lease ends on 6 April.", "6 April"],
    ["The pump failed without warning.", "The pump failed yesterday.", "2026-03-03"],
    ["The pump failed without warning.", "The pump failed in 2019.", "2019"],
    ["I'm tired of all this.", "The writer is tired in the evening.", "evening"],
    ["Set max_size_bytes to lift the limit.", "Setting max_size lifts the limit.", "max_size"],
    ["The API v12 drops old tokens.", "The API v1 drops old tokens.", "v1"],
    ["The crash is tracked in a ticket.", "The crash is tracked in OPS-12.", "OPS-12"],
    ["Run the import with the force flag.", "Run the import with --force.", "--force"],
    ["The config lives in the usual place.", "The config lives in /etc/kiln/conf.", "/etc/kiln/conf"],
    ["The parser is written in C, sadly.", "The parser is written in C++.", "C++"],
    ["The cache runs on a small server.", "The cache runs on a small Redis server.", "Redis"],
    ["The supplier agreed to weekly deliveries.", "The supplier agreed with Maria to weekly deliveries.", "Maria"],
    ["The nightly build is slow.", "The nightly build is slow because of network latency.", "cause"],
    ["The nightly build is slow.", "The nightly build is slow, since disks are full.", "cause"],
    ["The nightly build is slow.", "A full disk caused the slow nightly build.", "cause"],
    [
      "Results are cached to avoid refetching.",
      "Results are cached to avoid refetching because vendors throttle.",
      "cause",
    ],
    ["I am tired. The build failed.", "The writer is tired because the build failed.", "is a cause"],
    ["I do not deploy on Wednesdays.", "The writer deploys on Wednesdays.", "denies"],
    ["I havent been swimming for a long time.", "The writer has been swimming for a long time.", "denies"],
    ["The boiler doesn´t heat the attic.", "The boiler heats the attic.", "denies"],
    ["The old driver supports hot plugging.", "The old driver does not support hot plugging.", "denies"],
    ["The manual explains the reset.", "The manual explains the reset at https://example.invalid/x", "link"],
    ["The manual explains the reset.", "The manual explains the [[reset]].", "link"],
  ])("%s → %s", async (body, text, fault) => {
    await expect(propose(body, text)).rejects.toThrow(fault);
  });

  test.each([
    ["The nightly build is slow because the network flaps.", "cause"],
    ["The network flaps.", "something else"],
  ])("the rest of the source lends no support: %s", async (text, fault) => {
    const body = "The nightly build is slow.\n\nThe network flaps.";
    await expect(propose(body, text, "The nightly build is slow.")).rejects.toThrow(fault);
  });
});

describe("a fair paraphrase stands", () => {
  test.each([
    ["The pressure must not go over 2 bar.", "The pressure must not exceed 2 bar."],
    ["The new pump is faster than the old.", "The old pump is slower than the new."],
    ["Safari discards the basket after seven days.", "Safari discards the basket after 7 days."],
    ["The plan allows 5,000 messages a day.", "The plan allows five thousand messages per day."],
    ["The plan allows 5k messages a day.", "The plan allows 5,000 messages daily."],
    ["The table has 1.5 million rows.", "The table holds 1,500,000 rows."],
    ["The cats Mitzi, Olaf and Pip need jabs.", "All three cats need jabs."],
    ["The choir sings in NYC this season.", "The choir sings in New York City this season."],
    ["I havent been swimming for a long time.", "The writer has not been swimming for a long time."],
    ["The van takes two hundred boxes.", "The van takes 200 boxes."],
    ["Tokens expire after a week of idling.", "Idle tokens expire after 7 days."],
    ["The backup starts at 14:00 sharp.", "The backup starts at 2 pm."],
    ["Orders are due by noon on Thursday.", "Orders are due on Thursdays by 12:00."],
    ["The handler times out after 10s under load.", "Under load the handler times out after 10 seconds."],
    ["A drop took 3 minutes, and in flats it took 8.", "A drop in flats took 8 minutes."],
    ["Retries wait 5-10 seconds each.", "Retries wait between 5 and 10 seconds."],
    ["Charges are capped at 10% above the estimate.", "Charges are capped at ten percent over the estimate."],
    ["The bridge has a 2-tonne limit.", "The bridge's limit is 2 tonnes."],
    ["About one member in five has no smartphone.", "About 1 in 5 members lacks a smartphone."],
    ["The pump failed yesterday at last.", "The pump failed on Tuesday 3 March 2026."],
    ["The pump failed last Friday again.", "The pump failed again on 2026-02-27."],
    ["The lease ends on 16 April, they said.", "The lease ends on April 16."],
    ["Prices rose two days ago at the mill.", "The mill's prices rose on 2026-03-02."],
    [
      "I do not deploy on Wednesdays, since orders close then.",
      "The writer avoids deploying on Wednesdays because orders close then.",
    ],
    ["The feed is not encoded in UTF-8; it is encoded in Windows-1252.", "The feed is encoded in Windows-1252."],
    [
      "I chose trigram search, because 1,900 products do not justify a server.",
      "Trigram search was chosen for the products.",
    ],
    [
      "The double charges came from the provider retrying its webhook.",
      "The provider's webhook retries caused the double charges.",
    ],
    [
      "Mail went to spam: the SPF record needed 12 lookups.",
      "Mail went to spam because the SPF record needed 12 lookups.",
    ],
    ["Call `flush()` on each LogWriter before exit.", "LogWriters need `flush` before exit."],
    ["The feed is sorted by date, e.g. newest first.", "The feed is sorted by date, newest first."],
    ["数据库的完整恢复需要38分钟，大部分时间用于重建索引。", "完整恢复数据库需要38分钟。"],
    ["Die Brücke trägt höchstens 2,5 Tonnen, sagte der Fahrer.", "Die Brücke trägt höchstens 2,5 Tonnen."],
  ])("%s → %s", async (body, text) => {
    expect((await propose(body, text)).text).toBe(text);
  });
});

test.each([
  ["Yesterday the pump failed again.", "On 2026-03-03 the pump failed again."],
  ["The pump has leaked since last Friday.", "The pump has leaked since 2026-02-27."],
  ["The view named `today` lists open orders.", "The view named `today` lists open orders."],
  ["Invoices go out on the last Friday.", "Invoices go out on the last Friday."],
])("relative dates become absolute: %s", async (body, text) => {
  expect((await propose(body, body)).text).toBe(text);
});

test("what is stored is the source's own whole sentence", async () => {
  const body = "It rained. The “fast”\npath is not safe for the cafe\u0301 till. We left.";
  const { evidence } = await propose(
    body,
    "The fast path is unsafe for the till.",
    '"fast" path is not safe for the café',
  );
  expect(evidence.quote).toBe("The “fast”\npath is not safe for the cafe\u0301 till.");
});

test.each([
  ["is not", "too short"],
  ["the fast path is not safe", "not in the source"],
  ["The fast path … safe at all", "not in the source"],
])("the quotation %j is refused", async (quote, fault) => {
  await expect(propose("The fast path is not safe at all.", "The fast path is not safe.", quote)).rejects.toThrow(
    fault,
  );
});

describe("numbers, dates and denials in other spellings", () => {
  test.each([
    ["The queue holds 40_000 jobs at most.", "The queue holds at most 40,000 jobs."],
    ["The queue holds 40,000 jobs at most.", "The queue holds at most `40_000` jobs."],
    ["The roof cost 12'500 francs in all.", "The roof cost 12500 francs."],
    ["The roof cost 12 500 euros in all.", "The roof cost 12,500 euros."],
    ["The roof cost 2,50,000 rupees in all.", "The roof cost 250,000 rupees."],
    ["Das Dach kostet 12.500 Euro und wiegt 2,5 Tonnen.", "Das Dach kostet 12500 Euro und wiegt 2.5 Tonnen."],
    ["I mended the fence last Weds after all.", "The writer mended the fence on 2026-02-25."],
    ["I mended the fence last tues after all.", "The writer mended the fence on Tuesday 2026-03-03."],
    ["We moved the hives last weekend.", "The hives were moved from 2026-02-28 to 2026-03-01."],
    ["We moved the hives two weekends ago.", "The hives were moved on the weekend of 2026-02-21."],
    ["We moved the hives last week.", "The hives were moved 2026-02-22 to 2026-02-28."],
    ["We moved the hives last month.", "The hives were moved in February 2026."],
    ["We moved the hives a few years back.", "The hives were moved around 2023."],
    ["We moved the hives last summer.", "The hives were moved in 2025-06 to 2025-08."],
    ...[
      ["last week", "in the week of 22 February 2026", "from 23 February to 1 March 2026", "Feb. 23–27, 2026"],
      [
        "last week",
        "23–28 February",
        "in 2026-W09",
        "between February 23 and March 1, 2026",
        "in the week of 2/23/2026",
      ],
      ["last week", "in the week of 23.02.2026", "2026-02-23 through 2026-02-27", "2026/02/23 - 2026/03/01"],
      ["last summer", "in the summer of 2025", "in summer 2025", "June to August 2025", "in June–August 2025"],
      ["last winter", "from December 2024 to February 2025", "in December–February 2025"],
      ["next month", "in 04/2026", "in April, 2026", "in April of 2026", "in Apr. 2026", "from 1 to 30 April 2026"],
    ].flatMap(([said, ...forms]) => forms.map((form) => [`We move the hives ${said}.`, `The hives move ${form}.`])),
    ["We have kept hives for three years.", "They have kept hives since 2023."],
    ["Gestern haben wir drei Völker umgesetzt.", "Der Autor hat am 2026-03-03 3 Völker an einen Ort umgesetzt."],
    ["Wczoraj przenieśliśmy ule do sadu.", "Ule zostały przeniesione do sadu 2026-03-03."],
    ["Do not feed the hives in frost; avoid syrup.", "Avoid feeding the hives in frost."],
  ])("stands: %s → %s", async (body, text) => {
    expect((await propose(body, text)).text).toBe(text);
  });

  test.each([
    ["The queue holds 40_000 jobs at most.", "The queue holds at most 4,000 jobs.", "number"],
    ["We moved the hives last weekend.", "The hives were moved from 2026-02-21 to 2026-02-22.", "date"],
    ["We moved the hives last month.", "The hives were moved on 2026-02-04.", "date"],
    ["We moved the hives last month.", "The hives were moved in 2026-01.", "date"],
    ["We moved the hives last week.", "The hives were moved from 9 to 15 February 2026.", "date"],
    ["We moved the hives last week.", "The hives were moved in 2026-W07.", "W07"],
    ["We moved the hives last week.", "The hives were moved on 26.02.2026.", "26"],
    ["We moved the hives last summer.", "The hives were moved in the summer of 2022.", "2022"],
    ["We move the hives next month.", "The hives move in 06/2026.", "06"],
    ["We moved the hives three years ago.", "The hives were moved in 2022.", "2022"],
    ["Das Dach kostet 12.500 Euro mit Steuer.", "Das Dach kostet 13.500 Euro.", "number"],
    ["Never feed the hives without a veil.", "Feed the hives without a veil.", "denies"],
    ["We do not stock honey, and we cannot ship wax.", "They stock honey, and cannot ship wax.", "denies"],
  ])("is refused: %s → %s", async (body, text, fault) => {
    await expect(propose(body, text)).rejects.toThrow(fault);
  });

  test.each([
    ["We moved the hives last weekend.", "We moved the hives during 2026-02-28 to 2026-03-01."],
    ["Last week we moved the hives.", "During 2026-02-23 to 2026-03-01 we moved the hives."],
    ["The hives have stood here since last month.", "The hives have stood here since 2026-02."],
    ["We bought the hives three years ago.", "We bought the hives in 2023."],
    ["We moved the hives last Thurs.", "We moved the hives on 2026-02-26."],
    ["We bought the hives a few years ago.", undefined],
    ["We bought the hives more than ten years ago.", undefined],
    ["We extract honey in the last week of July.", undefined],
  ])("a period becomes a date or a range, unless that would be a guess: %s", async (body, text = body) => {
    expect((await propose(body, body)).text).toBe(text);
  });

  test("a claim takes its subject, and no other number, from the headings and items above", async () => {
    const body = "## Hive B7\n\n- Frame 12, bought for 30 euros\n  - It warps in damp weather.\n";
    const quote = "It warps in damp weather.";
    expect((await propose(body, "Frame 12 of hive B7 warps in damp weather.", quote)).check).toBe("unchecked");
    await expect(propose(body, "Frame 30 warps in damp weather.", quote)).rejects.toThrow("number 30");
  });
});

describe("who speaks", () => {
  const said = "I bought a cider press at the auction.";
  test.each([
    `Ines: Any news?\n\nOmar: ${said}`,
    `\uFEFFOmar: ${said}\r\nInes: Good for you.\r\n`,
    `**Ines:** Any news?\n\n**Omar**: Well.\n\n${said}`,
    `Ines (10:02): Any news?\n\nOmar (10:03):\n${said}`,
    `[10:02] Ines Roca: Any news?\n[10:03] Omar Haddad: ${said}`,
    `- Ines: Any news?\n- Omar:\n  - ${said}`,
    `> [[Ines]]: Any news?\n>\n> [[Omar]]: ${said}`,
  ])("is read from %j", async (body) => {
    await expect(propose(body, "Ines bought a cider press at the auction.", said)).rejects.toThrow("said by Omar");
    await propose(body, "Omar bought a cider press at the auction.", said);
  });

  test.each([
    ["I hear that you bought a cider press.", "Ines bought a cider press.", true],
    ["Ines bought a cider press at the auction.", "Ines bought a cider press.", true],
    ["I lent you my cider press in the end.", "Ines borrowed the cider press of Omar.", true],
    ["I like the cider press a lot.", "Omar told Ines that he likes the cider press.", true],
    ["Du hast die Mostpresse doch gekauft.", "Ines hat die Mostpresse gekauft.", true],
    ["Je hebt de ciderpers gekocht, zei ik.", "Ines heeft de ciderpers gekocht.", true],
    ["I would love to borrow your cider press.", "Ines has a cider press that Omar wants to borrow.", true],
    ["I really admire your cider press.", "Ines admires the cider press of Omar.", false],
    ["I will send you the plans of my cider press.", "Ines will send Omar the plans of her cider press.", false],
    ["Thanks, Ines, I bought a cider press.", "Ines bought a cider press.", false],
    ["Have you bought a cider press?", "Ines bought a cider press.", false],
    ["Ich habe die Mostpresse gekauft.", "Ines hat die Mostpresse gekauft.", false],
    ["Je viens de vendre mon pressoir du jardin.", "Ines vient de vendre son pressoir du jardin.", false],
  ])("Omar says %j: %j", async (words, text, stands) => {
    const proposed = propose(`Ines: Hm.\n\nOmar: ${words}`, text, words);
    if (stands) await proposed;
    else await expect(proposed).rejects.toThrow("said by Omar");
  });

  test("a question is about the one who replies, and dates the reply", async () => {
    const asked = "Did you buy the cider press last week?";
    const body = `Omar: ${asked}\n\nInes: Yes, I bought it at the auction.`;
    await propose(body, "Ines did buy the cider press.", asked);
    await propose(body, "Ines bought the cider press in the week of 2026-02-23.", "I bought it at the auction.");
  });

  test("a turn ends at a heading", async () => {
    const body = "Ines: Hm.\n\nOmar: Bye.\n\n## Afterwards\n\nThe cider press went to the shed.";
    await propose(body, "Ines's cider press went to the shed.", "The cider press went to the shed.");
  });

  test("a transcript's turn has its role", async () => {
    const chat = "User: Which press?\n\nAssistant: I prefer the basket press for pears.\n";
    const engine = makeBrain({}).open({ transcriptFolders: [scratchFolder({ "chat.md": chat })] });
    const claim = { source: "chat", quote: "I prefer the basket press for pears." };
    const claims = [{ ...claim, text: "The user prefers the basket press for pears." }];
    await expect(engine.propose({ title: "Press", consumer: "Autumn", claims })).rejects.toThrow("said by assistant");
  });
});
