// Requests that do not go through htmx. Each has a time-out.

export const TIMEOUT = 10000; // As htmx's, which base.html sets.

export const request = (url, { timeout = TIMEOUT, ...options } = {}) => fetch(url, { signal: AbortSignal.timeout(timeout), ...options });

export async function fetchText(url, options) {
  const response = await request(url, options);
  if (!response.ok) throw new Error(response.statusText);
  return response.text();
}

export const parseHtml = (html) => new DOMParser().parseFromString(html, "text/html");
