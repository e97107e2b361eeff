import { EnvHttpProxyAgent, fetch as fetchThrough } from "undici";

/** A `fetch` that obeys HTTPS_PROXY, HTTP_PROXY and NO_PROXY, which Node's own does not. */
export function proxiedFetch(address: string | URL | Request, init?: RequestInit): Promise<Response> {
  const options = { signal: init?.signal, dispatcher: new EnvHttpProxyAgent() };
  return fetchThrough(String(address), options) as Promise<Response>;
}
