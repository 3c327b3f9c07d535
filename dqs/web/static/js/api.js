// Calling the API, and fetching pages.

const API = "/api/v1";

/** A request that was refused, or that got no answer, in which case `status` is 0. */
export class Failure extends Error {
  constructor(status, answer = {}) {
    super(answer.error ?? "The server did not answer. Check your connection.");
    this.status = status;
    this.problems = answer.problems ?? [];
    this.choices = answer.choices ?? [];
  }

  /** Whether the same request may work later, as it does after a network cut or a restart. */
  get isPassing() {
    return [0, 502, 503, 504].includes(this.status);
  }

  get isSignedOut() {
    return this.status === 401;
  }
}

export function csrfToken() {
  return document.querySelector("meta[name=csrf]").content;
}

/**
 * Call a route under /api/v1 and return its answer, or throw a Failure.
 * A body that is a file is sent as it is, and any other as JSON.
 */
export async function callApi(path, options) {
  return (await callApiForHeaders(path, options)).answer;
}

/** As callApi, but return the answer's headers with it. */
export async function callApiForHeaders(path, { method = "GET", body, headers } = {}) {
  const isFile = body instanceof Blob;
  const { response, text } = await exchange(API + path, {
    method,
    body: isFile || body === undefined ? body : JSON.stringify(body),
    headers: {
      "Content-Type": isFile ? "application/octet-stream" : "application/json",
      "X-CSRF-Token": csrfToken(),
      ...headers,
    },
  });
  const isJson = response.headers.get("Content-Type")?.includes("json");
  const answer = isJson && text ? JSON.parse(text) : {};
  if (!response.ok) throw new Failure(response.status, answer);
  return { answer, headers: response.headers };
}

/** Fetch a page as a document, with the address at which it was found, or throw a Failure. */
export async function fetchPage(url) {
  const { response, text } = await exchange(url);
  const page = new DOMParser().parseFromString(text, "text/html");
  if (page.querySelector("input[autocomplete=current-password]") && response.redirected) {
    throw new Failure(401);
  }
  if (!response.ok) {
    throw new Failure(response.status, { error: page.getElementById("fault")?.textContent });
  }
  return { page, url: response.url };
}

async function exchange(url, options) {
  try {
    const response = await fetch(url, options);
    return { response, text: await response.text() };
  } catch {
    throw new Failure(0);
  }
}
