// Requests to the server. The token travels in a cookie, which scripts never see.

import { url } from "./address.js";

const POLL_MILLISECONDS = 250;

let reading = new AbortController();

/** A slow answer to an earlier view must not be drawn over a later one. */
export function abandonReads() {
  reading.abort();
  reading = new AbortController();
}

const failure = ({ error, conflicts }) => Object.assign(new Error(error), { conflicts });

async function request(address, options) {
  const response = await fetch(address, options).catch((error) => {
    throw error.name === "AbortError" ? error : new Error("The server does not answer. Is it still running?");
  });
  if (response.ok) return response;
  if (response.headers.get("Content-Type")?.includes("json")) throw failure(await response.json());
  const isText = response.headers.get("Content-Type")?.startsWith("text/plain");
  throw new Error(isText ? await response.text() : `The server answered with status ${response.status}.`);
}

export const read = (address, options) => request(address, { ...options, signal: reading.signal });

export async function get(path, parameters) {
  return (await read(url(`api/${path}`, parameters))).json();
}

export async function newestOntology(domain) {
  const { versions } = await get(`domains/${domain}/versions`);
  return get(`domains/${domain}/versions/${versions.at(-1).number}`);
}

export const wrapperPath = (source, domain) =>
  `wrappers/${encodeURIComponent(source)}?${new URLSearchParams({ domain })}`;

/** Gives the answer at once, which may be a job. */
export function begin(method, path, body) {
  const isForm = body instanceof FormData;
  return request(url(`api/${path}`), {
    method,
    body: isForm ? body : JSON.stringify(body),
    headers: { Prefer: "respond-async", ...(!isForm && { "Content-Type": "application/json" }) },
  });
}

/** A job as it stands, again and again until it has ended. Its failure is thrown. */
export async function* progressOf(id) {
  for (;;) {
    const job = await (await request(url(`api/jobs/${encodeURIComponent(id)}`))).json();
    if (job.state === "failed") throw failure(job);
    yield job;
    if (job.state === "done") return;
    await new Promise((resume) => setTimeout(resume, POLL_MILLISECONDS));
  }
}

/** Gives the result, and waits for it if the server makes a job of the request. */
export async function send(method, path, body, progressBar) {
  const response = await begin(method, path, body);
  const answer = await response.json();
  if (response.status !== 202) return answer;
  for await (const job of progressOf(answer.id)) {
    if (job.state === "done") return job.result;
    if (job.total) Object.assign(progressBar, { max: job.total, value: job.done });
  }
}
