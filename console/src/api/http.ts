import { isSafeNumber, parse, stringify } from "lossless-json";

import { t } from "../text/language";

export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

/** Without it, the server takes a request for another site's. */
export const OWN_PAGE = { "x-firn-console": "1" };

export type Query = Record<string, string | undefined>;

interface Options {
  query?: Query;
  body?: unknown;
  headers?: Record<string, string>;
  signal?: AbortSignal;
  /** Large integers, such as snapshot ids, come as bigint. */
  exact?: boolean;
}

/** A template for paths, which escapes what is put into it. */
export function path(fixed: TemplateStringsArray, ...parts: string[]): string {
  return String.raw(fixed, ...parts.map(encodeURIComponent));
}

export function withQuery(address: string, query: Query = {}): string {
  const pairs = Object.entries(query).flatMap(([name, value]) => (value ? [path`${name}=${value}`] : []));
  return pairs.length ? `${address}?${pairs.join("&")}` : address;
}

export function endpoint(service: "athena" | "iam" | "s3tables", region: string): string {
  return path`/console/api/${service}/${region}`;
}

const XML_ENTITIES: Record<string, string> = { lt: "<", gt: ">", amp: "&", quot: '"', apos: "'" };

/** Each protocol keeps its message in another place. */
export function failure(status: number, text: string): ApiError {
  try {
    const reply = JSON.parse(text) as { message?: string; Message?: string; error?: { message: string } };
    return new ApiError(status, reply.message ?? reply.Message ?? reply.error?.message ?? text);
  } catch {
    const message = /<Message>(.*)<\/Message>/s.exec(text)?.[1] ?? `HTTP ${status}`;
    return new ApiError(
      status,
      message.replace(/&(\w+);/g, (whole, name: string) => XML_ENTITIES[name] ?? whole),
    );
  }
}

export function unreachable(method: string): ApiError {
  const doubt = t("The server did not answer. If this was a change, check whether it was made before you repeat it.");
  return new ApiError(0, method === "GET" ? t("The server cannot be reached.") : doubt);
}

export async function sendText(method: string, address: string, init: RequestInit): Promise<string> {
  let reply, text;
  try {
    reply = await fetch(address, { ...init, method, headers: { ...OWN_PAGE, ...init.headers } });
    text = await reply.text();
  } catch {
    init.signal?.throwIfAborted();
    throw unreachable(method);
  }
  if (!reply.ok) throw failure(reply.status, text);
  return text;
}

function exactNumber(text: string): number | bigint {
  return /^-?\d+$/.test(text) && !isSafeNumber(text) ? BigInt(text) : Number(text);
}

/** An empty reply is null. */
export async function send<Reply = null>(method: string, address: string, options: Options = {}): Promise<Reply> {
  const { query, body, signal, exact } = options;
  const headers = { "content-type": "application/json", ...options.headers };
  const text =
    (await sendText(method, withQuery(address, query), { body: stringify(body), headers, signal })) || "null";
  return (exact ? parse(text, null, exactNumber) : JSON.parse(text)) as Reply;
}

export async function orNull<Reply>(request: Promise<Reply>): Promise<Reply | null> {
  try {
    return await request;
  } catch (error) {
    if (error instanceof ApiError && error.status === 404) return null;
    throw error;
  }
}

export async function allPages<Item>(page: (token?: string) => Promise<[Item[], string | undefined]>): Promise<Item[]> {
  const all: Item[] = [];
  let token: string | undefined;
  do {
    const [items, next] = await page(token);
    all.push(...items);
    token = next;
  } while (token);
  return all;
}
