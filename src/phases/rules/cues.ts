/**
 * The small words by which people mark a request, a habit or a complaint, in the languages that most sessions are in.
 * They are grammar, and name no project's subject. A language that is missing here is served by repetition alone.
 */

/** The letters of the scripts below that have spaces. A class of all letters would take long to load. */
const LETTER = "[a-zà-žа-яё]";
const EDGE = "[\\wà-žа-яё'’-]";

/** A pattern's source for any of some words, which commas divide. `unspaced` may stand inside a run of letters. */
function anyOf(spaced: string, unspaced = ""): string {
  const listed = (words: string): string => words.trim().replaceAll("'", "['’]").replace(/,\s+/g, "|");
  return `(?:(?<!${EDGE})(?:${listed(spaced)})(?!${EDGE})${unspaced && `|${listed(unspaced)}`})`;
}

function anywhere(source: string): RegExp {
  return new RegExp(source, "iu");
}

function opening(source: string): RegExp {
  return new RegExp(`^${source}`, "iu");
}

const PLEASE = anyOf(
  `please, pls, plz, kindly, bitte, s'il (?:te|vous) pla[iî]t, stp, svp, por favor, per favore, alsjeblieft, proszę,
  пожалуйста`,
  "请(?!求), 請(?!求), 麻烦",
);
const ASKING = anyOf(
  `(?:can|could|would|will) (?:you|we|u), let'?s, let us, (?:you|we) (?:should|must|need to|have to), i(?: want| need|'d like) you to,
  remember to, don'?t forget to, do not forget to, (?:make|be) sure (?:to|you), i (?:told|asked) you to, you forgot to`,
);
const FILLER = anyOf(
  `ok, okay, yes, yeah, yep, no(?=[,.!]), nope, oh, ah, hm+, cool, great, good(?=[,.!]), nice, thanks, alright, sure, so, and,
  but, also, then, now, just, again, maybe, actually, btw, finally, i(?= prefer), we(?= (?:always|never|use|prefer) ), go ahead and, as (?:i said|always|usual), (?:remember|note|reminder|important|rule)(?=[,:]),
  und, aber, dann, danach, ja, nein, et, mais, puis, ensuite, oui, y, pero, luego, después, e, depois, poi, и, потом, затем, да`,
  "然后, 另外, 还有, 好的, 记得, それから, あと、, 그리고",
);

/** What opens a clause and is no part of what it asks. */
export const LEAD_IN = new RegExp(`^(?:(?:${PLEASE}|${ASKING}|${FILLER})[\\s,.:!，、]*)+`, "iu");
/** What closes a clause and is no part of what it asks. */
export const SIGN_OFF = new RegExp(
  String.raw`(?:${PLEASE}|${anyOf("thanks, thank you, as well, too, then, for me, ok, okay, again")}|:-?[()|D]|[\s.,;:!?…。，！？\p{Extended_Pictographic}\ufe0f])$`,
  "iu",
);
export const POLITE = new RegExp(`${PLEASE}\\s*`, "giu");
/** Shows that a clause asks for something, even if it ends in a question mark. */
export const REQUEST = anywhere(`${PLEASE}|${ASKING}|ください|下さい|주세요|해줘`);

/** Says outright that something holds every time. */
export const ALWAYS = anywhere(
  anyOf(
    `always, never(?! mind), ever, (?:every|each) time, whenever, from now on, going forward, immer, nie, niemals, toujours, jamais,
    siempre, nunca, sempre, altijd, nooit, zawsze, nigdy, всегда, никогда`,
    "总是, 總是, 始终, 永远, 每次, 一律, 务必, 必ず, 常に, 絶対に, 毎回, 항상, 절대, 반드시",
  ),
);

const DENIALS = anyOf(
  `don'?t, do not, never, avoid, stop(?= ${LETTER}+ing), no(?= ${LETTER}), nicht, nie, niemals, keine?[nmrs]?, ne, n'${LETTER}+, jamais, nunca, não, non,
  niet, geen, nooit, nigdy, не, никогда`,
  "不要, 别, 不准, 禁止, 不用, ないで, 하지 ?마, 지 마",
);
export const DENIAL = anywhere(DENIALS);

/** Says when or how a thing is to be done, as a rule does and a task need not. */
export const MANNER = anywhere(
  `${DENIALS}|${anyOf(
    `before, after, first$, instead of, rather than, prefer, only, without, when, unless, ^use(?! the (?:first|second|old|new|real|existing)), ^keep(?! the| going), must, should,
    ^\\S+ (?!the |an? )(?:\\S+ )?\\w+s (?:in|with|as), in (?:english|german|french|spanish|portuguese|italian|russian|chinese|japanese|korean),
    not, directly, locally, separately, explicitly, manually, bevor, vor (?:dem|jedem), nach (?:dem|jeder?m?),
    statt, anstatt, zuerst, nur, ohne, avant, après, au lieu, plutôt, sans, antes, después, depois, en (?:vez|lugar) de, em vez de, prima di,
    invece, voordat, zamiast, przed, перед, после, вместо, только`,
    "之前, 之后, 以后, 前先, 前要, 而不是, 前に, 後に, 代わりに, ではなく, 전에, 후에, 대신",
  )}`,
);

/** Opens a clause on which the next one depends. */
export const CONDITION = opening(
  anyOf(
    `if, when, whenever, before, after, once, unless, while, for, in, on, (?:every|each) time, wenn, bevor, falls, si, quand, avant,
    après, cuando, antes, se, quando, если, когда, перед`,
    "如果, 当, 每次, .{1,12}(?:之前|之后|前|后|时|前に|後に|たら|場合は?|전에)$",
  ),
);

/** Opens a clause that only qualifies the one before it. */
export const QUALIFIER = opening(
  anyOf(
    `not, never, unless, except, only, if, before, after, instead, rather, without, or, nicht, bevor, wenn, außer, statt, pas, sauf, avant, no,
    excepto, antes, а не, если, кроме`,
    "而不是, 除非",
  ),
);

/** Ties a clause to the moment: it points at something, or limits itself to this once. */
export const PASSING = anywhere(
  `${anyOf(
    `this, these, those, that$, that one, here, above, below, now, today, yet, for the moment, the (?:rest|same|others?|last|latest),
    it(?:'s)?, them, us, me, (?:to|do|be|is|before|after|instead|anything)$, (?:for|to|with|about) that, the following, diese[mnrs]?, hier, jetzt, heute, ceci, cela, ça, cette, ici, maintenant, est[eo], aquí, ahora,
    isso, agora, quest[oa], это, этот, здесь, сейчас, пока`,
    "这个, 這個, 这里, 现在, 暂时, 这次, これ, この, 今回, 이거, 지금",
  )}|#\\d|(?<![\\w.-])\\d+(?: first)?$`,
);

/** Opens a statement or a question, and never an order. */
export const SUBJECT = opening(
  anyOf(
    `(?:i|we|you|he|she|it|they|that|there|what|who|here)(?:'?(?:m|s|re|ve|d|ll))?, this, these, those, the, an?, my, our, your, its, all, some, both,
    why, how, where, which, is, are, was, were, does, did, do (?:we|you|i|they), has, have (?:we|you), should, shall, can, could, would, will, might,
    ${LETTER}+(?<!do)n'?’?t(?<=n't), not, nothing, still, looks?(?= like| good), seems?, sounds?, because, since, as, to, of, with, from, like, at, by, or, sorry, one, never mind,
    no (?:need|reason|matter|idea|worries|problem|just|i|it|we|you|that|thanks),
    ich, wir, es, das, der, die, warum, wie, je, j'${LETTER}+, il, c'est, le, la, les, pourquoi, yo, el, los, por qué, eu, o, я, мы, это, почему`,
    "我, 为什么, なぜ, 왜",
  ),
);
/** A verb that makes a statement of the words before it. */
export const FINITE = anywhere(
  anyOf(`is, are, was, were, has, had, seems?, looks, works, should, would, will, does, did, (?:is|are|was|does|did|wo|ca)n'?t,
  ist, sind, est, sont, está, están`),
);
/** Opens a part of a sentence that may have a verb of its own. */
export const SUBORDINATE = anywhere(
  anyOf(
    "that, which, if, when, whenever, before, after, unless, until, so, because, since, sure, ensure, where, what, wenn, bevor, dass, que, si",
  ),
);

/** Opens an order to deal with whatever is at hand, which is a task however often it comes. */
export const ERRAND = opening(
  anyOf(
    `fix, address, resolve, investigate, analy[sz]e, debug, look, have, take, see, check, review, read, explain, show, tell, find, continue, start,
    try, consider, think, get, go, do, change, implement, deploy, release, publish, ship, merge, restart, revert, delete, behebe, prüfe, schau, corrige, vérifie, arregla, revisa, исправь, проверь, посмотри`,
    "修复, 检查, 看, 继续",
  ),
);

/** The verbs that people swap for each other when they ask for something new. */
export const MAKING = opening(anyOf("add, write, create, make, do, open, raise, file, log, launch, submit, craft"));

/** Opens an order that others will see the effect of, and that an agent must not carry out unasked. */
export const OUTWARD = new RegExp(
  `^${anyOf("open, create, raise, file, launch, submit, send, post, push, commit, deploy, publish, release, merge, tag, respond, reply")}|^(?:add|write|make|do|log|draft) .*\\b(?:prs?|pull requests?|issues?|tickets?|branch|commits?|release)\\b`,
  "iu",
);

/** Says on which occasions an order holds. */
export const STATED_CONDITION = anywhere(
  anyOf("when, if, unless, before, after, until, every, each, only, instead of, rather than"),
);

/** Says that the agent was told before, or should have known. */
export const REMINDER = /\b(?:you forgot|i told you|as i said|don['’]?t forget|remember to)\b/i;
/** States how things of some sort have to be, as in "prices must be in cents". */
export const NORM =
  /^(?!(?:i|we|you|it|that|there|the|what|which|how|why|where|maybe)\b)(?:[\w-]+ ){1,3}(?:must|should) /i;

export const FAILURE = anywhere(
  anyOf(
    `fail${LETTER}*, broken?, red, errors?, throws, fehl${LETTER}+, kaputt, échou${LETTER}+, erreurs?, fall(?:a|an|ó|ando), errores, falh${LETTER}+, erros?,
    падае?ю?т, ошибк${LETTER}+`,
    "失败, 报错, 失敗, エラー, 落ちて, 실패",
  ),
);

/** Opens an order not to do something. Its verb comes next. */
export const PROHIBITION = /^(?:don['’]?t|do not|never|stop) (?:ever )?/i;
/** Says that something did harm. Its group is the word for that thing. */
export const HARM =
  /(\S+) (?:has |have |just )*(?:broke|broken|breaks|messe[sd]|ruin(?:s|ed)|wiped|destroyed|lost) \w/i;

/** Says that one step follows another. */
export const SEQUENCE = anywhere(
  anyOf(
    "then, finally, afterwards, dann, danach, puis, ensuite, luego, después, depois, poi, потом, затем",
    "然后, 最后, それから",
  ),
);

/** Where a sentence may divide into clauses. */
export const JOINT = new RegExp(
  String.raw`(?:[,;](?=\s)|[，；、]|\s[-–—+]+>?(?=\s)|\s(?=${anyOf("and, then, but, so, because, und, dann, et, puis, y, luego, e, и")}\s))\s*`,
  "giu",
);

/**
 * The words with which a person steers a session from step to step. A request that is made of nothing else, such as
 * "ok, commit and push", is their turn in the conversation, however often they take it.
 */
export const STEERING = `yes yeah ok okay sure please thanks good great cool fine go ahead continue proceed carry keep going try retry start stop wait finish done work do make get give take let know tell
  show explain summarize list look see read check double verify review investigate debug figure find out think fix address resolve handle apply implement
  change changes update add remove delete create open new run rerun commit push pull merge rebase switch checkout branch main master origin remote latest
  up back off over everything anything thing stuff one first next last rest other issue problem error bug plan option code file current recent local quick
  pr comment feedback functionality feature according needed necessary relevant weiter mach machen continuer continúa sigue продолжай 继续 続けて`;

/** English words that programmers use for each other, and that have no common stem. */
export const SYNONYMS = [
  "lint linter",
  "format formatter",
  "doc documentation",
  "reply respond",
  "repo repository",
  "config configuration",
];
