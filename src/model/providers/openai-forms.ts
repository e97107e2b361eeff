/**
 * Servers of the Chat Completions API differ in what they take, and say so only by rejecting a request. This finds the
 * fullest form of request that one takes, and keeps to it.
 */
import type { Failure, ServerError } from "../failures";
import type { ModelReply, ModelRequest } from "../port";
import type { Thrown } from "./endpoint";

export interface Form {
  readonly schema: boolean;
  readonly tools: boolean;
  /** The name of the reply's limit. OpenAI's newer models reject the old one, and some servers know no other. */
  readonly limit: "max_tokens" | "max_completion_tokens";
  /** Some models reject a limit above their own. */
  readonly mostTokens: number;
}

const LOWEST_LIMIT = 4096;
const MOST_TRIES = 6;

export class Forms {
  private known: Form;

  constructor(
    limit: Form["limit"],
    private readonly explain: (error: ServerError) => Failure,
  ) {
    this.known = { schema: true, tools: true, limit, mostTokens: Number.POSITIVE_INFINITY };
  }

  /** Sends a request in ever simpler forms, until the server takes one. */
  async firstTaken(
    request: ModelRequest,
    send: (form: Form) => Promise<ModelReply>,
    classify: (error: unknown) => Thrown,
  ): Promise<ModelReply> {
    const rejections: unknown[] = [];
    let untried = withSimpler(this.known, request);
    for (let form = untried.shift(); form && rejections.length < MOST_TRIES; form = untried.shift()) {
      try {
        const reply = await send(form);
        this.known = form;
        return reply;
      } catch (error) {
        const thrown = classify(error);
        if (typeof thrown !== "object" || thrown.inStream || !this.mayBeAboutForm(thrown)) throw error;
        rejections.push(error);
        if (thrown.parameter === form.limit) untried = withSimpler(withOtherLimit(form, thrown), request);
      }
    }
    // No form helps, so the form was not the fault. The first error says best what is.
    throw rejections[0];
  }

  private mayBeAboutForm(error: ServerError): boolean {
    // OpenRouter answers 404 where no host of a model takes tools, and llama.cpp 500 where its template does not.
    if (error.status === 404 || error.status >= 500) return /tool|schema|grammar/i.test(error.detail);
    const { cause, permanent } = this.explain(error);
    return [400, 422].includes(error.status) && !cause && !permanent;
  }
}

/** A form, then the simpler ones. Tools go before the schema does, since a model can do without looking things up. */
function withSimpler(form: Form, { tools }: ModelRequest): Form[] {
  const toolChoices = form.tools && tools.length > 0 ? [true, false] : [form.tools];
  const schemaChoices = form.schema ? [true, false] : [false];
  return schemaChoices.flatMap((schema) => toolChoices.map((hasTools) => ({ ...form, schema, tools: hasTools })));
}

function withOtherLimit(form: Form, { code }: ServerError): Form {
  if (!code.includes("unsupported_parameter")) return { ...form, mostTokens: LOWEST_LIMIT };
  return { ...form, limit: form.limit === "max_tokens" ? "max_completion_tokens" : "max_tokens" };
}
