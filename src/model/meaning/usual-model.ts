/** The model that is offered, and where it comes from. */
import { attempt, Refusal } from "../../base";
import type { MODEL_FILES } from "./local-model";

type Part = keyof typeof MODEL_FILES;

export type ModelFiles = Readonly<Record<Part, Buffer>> & { readonly origin: string };

export interface HubModel {
  readonly name: string;
  readonly revision: string;
  readonly files: Readonly<Record<Part, { readonly path: string; readonly size: number; readonly sha256: string }>>;
}

/** It is under the Apache licence, and reads English. */
export const USUAL_MODEL: HubModel = {
  name: "Xenova/all-MiniLM-L6-v2",
  revision: "751bff37182d3f1213fa05d7196b954e230abad9",
  files: {
    network: {
      path: "onnx/model_quantized.onnx",
      size: 22_972_370,
      sha256: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    },
    tokenizer: {
      path: "tokenizer.json",
      size: 711_661,
      sha256: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
    },
    tokenizerSettings: {
      path: "tokenizer_config.json",
      size: 366,
      sha256: "9261e7d79b44c8195c1cada2b453e55b00aeb81e907a6664974b4d7776172ab3",
    },
  },
};

export function hubAddress(): URL {
  const given = process.env.HF_ENDPOINT?.trim() || "https://huggingface.co";
  const address = URL.canParse(given) ? new URL(given) : undefined;
  if (!address || !/^https?:$/.test(address.protocol) || address.username || address.password)
    throw new Refusal("HF_ENDPOINT must be an http(s) URL with no user name or password.");
  return address;
}

/** What a download would fetch, for the person who is to agree to it. */
export function downloadOffer(): string {
  const megabytes = Math.round(Object.values(USUAL_MODEL.files).reduce((sum, { size }) => sum + size, 0) / 1e6);
  return `${USUAL_MODEL.name} (${megabytes} MB) from ${attempt(hubAddress)?.host ?? "HF_ENDPOINT"}`;
}
