export class ApiError extends Error {
  /** `status` is 0 when the server could not be reached. */
  constructor(status, body) {
    super(body.detail ?? `The server answered with status ${status}.`);
    this.status = status;
    this.code = body.code;
    this.body = body;
  }
}

// Read each time: signing in again, in any tab, changes it.
export function csrfToken() {
  return document.cookie.match(/(?:^|; )smellsort_csrf=([^;]+)/)?.[1] ?? "";
}

export async function request(method, url, body, author = document.body.dataset.user) {
  let response, text;
  try {
    response = await fetch(url, {
      method,
      headers: { "Content-Type": "application/json", "X-CSRFToken": csrfToken(), "X-Author": author ?? "" },
      body: body === undefined ? undefined : JSON.stringify(body),
      signal: AbortSignal.timeout(30000),
    });
    text = await response.text();
  } catch {
    throw new ApiError(0, { detail: "The server cannot be reached.", code: "offline" });
  }
  const data = text && response.headers.get("Content-Type")?.includes("json") ? JSON.parse(text) : {};
  if (!response.ok) throw new ApiError(response.status, data);
  return data;
}
