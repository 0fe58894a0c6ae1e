// Asks the server. A newer request on a channel ends the one before it, and the server then drops that work.

const requests = new Map();

function endRequest(channel) {
  requests.get(channel)?.abort();
}

// Gives { json } or { blob }, or { error } with a place if it has one; or null if the request was ended.
async function ask(channel, path, body) {
  endRequest(channel);
  const controller = new AbortController();
  requests.set(channel, controller);
  try {
    const sent = body instanceof Blob ? body : JSON.stringify(body, (_, value) => value?.toWellFormed?.() ?? value);
    const response = await fetch(path, { method: "POST", body: sent, signal: controller.signal });
    if (!response.ok) return await response.json();
    return response.headers.get("content-type").includes("json") ? { json: await response.json() } : { blob: await response.blob() };
  } catch {
    return controller.signal.aborted ? null : { error: "the server does not answer; is reduce serve still running?" };
  }
}

function saveAs(blob, name) {
  const link = Object.assign(element("a"), { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}
