// A model in the form of a real one, which only looks each word up in a table. The words of one sense share an axis.

const SENSES = [
  "car automobile vehicle",
  "dog puppy hound",
  "doctor physician",
  "bread loaf sourdough",
  "boat dinghy",
  "paint varnish",
  "лодка",
].map((sense) => sense.split(" "));
const WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", ..."котм", ...[..."котм"].map((each) => `##${each}`)];

/** One field of a protocol buffer: a whole number, or bytes. */
function field(number: number, ...values: [number] | (string | Buffer)[]): Buffer {
  const varint = (value: number): number[] => (value < 128 ? [value] : [(value % 128) + 128, ...varint(value >> 7)]);
  if (typeof values[0] === "number") return Buffer.from([...varint(number * 8), ...varint(values[0])]);
  const bytes = Buffer.concat(values.map((value) => Buffer.from(value as string)));
  return Buffer.concat([Buffer.from([...varint(number * 8 + 2), ...varint(bytes.length)]), bytes]);
}

/** Its files, by their paths on a hub. Other words mean nothing to it, and a few Cyrillic letters all mean "dog". */
export function tinyModel(): Record<string, Buffer> {
  const words = [...WORDS, ...SENSES.flat()];
  const axisOf = (word: string) => (/^(##)?[котм]$/.test(word) ? 1 : SENSES.findIndex((sense) => sense.includes(word)));
  const table = Float32Array.from(words.flatMap((word) => SENSES.map((_, axis) => Number(axis === axisOf(word)))));
  const [FLOAT, INT64] = [1, 7];
  const port = (name: string, type: number) => [field(1, name), field(2, field(1, field(1, type)))];
  const graph = field(
    7,
    field(1, field(1, "table"), field(1, "input_ids"), field(2, "last_hidden_state"), field(4, "Gather")),
    field(2, "tiny"),
    field(
      5,
      field(1, words.length),
      field(1, SENSES.length),
      field(2, FLOAT),
      field(8, "table"),
      field(9, Buffer.from(table.buffer)),
    ),
    field(11, ...port("input_ids", INT64)),
    field(12, ...port("last_hidden_state", FLOAT)),
  );
  const tokenizer = {
    added_tokens: [],
    normalizer: { type: "BertNormalizer", clean_text: true, handle_chinese_chars: true, lowercase: true },
    pre_tokenizer: { type: "BertPreTokenizer" },
    post_processor: { type: "BertProcessing", cls: ["[CLS]", 2], sep: ["[SEP]", 3] },
    decoder: null,
    model: {
      type: "WordPiece",
      unk_token: "[UNK]",
      continuing_subword_prefix: "##",
      vocab: Object.fromEntries(words.map((word, id) => [word, id])),
    },
  };
  return {
    "onnx/model_quantized.onnx": Buffer.concat([field(1, 8), graph, field(8, field(2, 13))]),
    "tokenizer.json": Buffer.from(JSON.stringify(tokenizer)),
    "tokenizer_config.json": Buffer.from("{}"),
  };
}
