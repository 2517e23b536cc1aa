import { signal } from "@preact/signals";

export type Query = Record<string, string | number | readonly string[] | undefined>;

/** Proxies commonly refuse URLs over 8 kB. */
const LONGEST_QUERY = 4000;

/** The server answered, and said what was wrong. Any other error is a broken connection. */
export class Refusal extends Error {}

/** Rises whenever a request finds the connection broken. */
export const connectionFailures = signal(0);

/** Seconds to add to this machine's clock to get the server's. */
let clockOffset = 0;

export const serverTime = (): number => Date.now() / 1000 + clockOffset;

export function encode(query: Query): URLSearchParams {
  const parameters = new URLSearchParams();
  for (const [name, value] of Object.entries(query))
    for (const item of [value ?? []].flat()) parameters.append(name, String(item));
  return parameters;
}

async function guarded<T>(attempt: () => Promise<T>, abort?: AbortSignal): Promise<T> {
  try {
    return await attempt();
  } catch (error) {
    if (!(error instanceof Refusal) && !abort?.aborted) connectionFailures.value++;
    throw error;
  }
}

async function request(route: string, query: Query, abort?: AbortSignal): Promise<Response> {
  const body = encode({ partial: 1, ...query });
  const response = await (String(body).length > LONGEST_QUERY
    ? fetch(`api/v1/${route}`, { method: "POST", body, signal: abort })
    : fetch(`api/v1/${route}?${body}`, { signal: abort }));
  // The page that comes instead asks for the token.
  if (response.status === 401) location.reload();
  if (response.status >= 500) throw new Error(response.statusText);
  if (!response.ok) throw new Refusal((await response.json()).error);
  clockOffset = (Date.parse(response.headers.get("date") ?? "") - Date.now()) / 1000 || 0;
  return response;
}

export const getJson = <T>(route: string, query: Query = {}, abort?: AbortSignal): Promise<T> =>
  guarded(async () => (await request(route, query, abort)).json(), abort);

export const getBlob = (route: string, query: Query): Promise<Blob> =>
  guarded(async () => (await request(route, query)).blob());
