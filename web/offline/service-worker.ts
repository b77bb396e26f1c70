// Keeps one whole build of the site for use without a network.
//
// Old and new files cannot mix. A build's files lie in a folder named by their content, which only
// that build's index.html refers to, and a cache is filled with a whole build or not used at all.
// A new service worker waits until the old one's tabs are closed, so those keep their files.

declare const self: ServiceWorkerGlobalScope;
/** Put in front of this script when the site is built. */
declare const BUILD: { assets: string; files: string[] };

/** How long a poor network may keep the page from starting. */
const PATIENCE_MILLISECONDS = 3000;

const SCOPE = self.registration.scope;
// Several copies of the site may share an origin, and so its caches.
const CACHE_PREFIX = `irlens ${SCOPE} `;
const BUILD_CACHE = CACHE_PREFIX + BUILD.assets;
const LESSON_CACHE = `${CACHE_PREFIX}lessons`;

async function storeBuild(): Promise<void> {
  const page = await fetch(SCOPE, { cache: "no-cache", redirect: "manual" });
  // The site has moved. This worker is then needed only to replace one that may not know.
  if (page.type === "opaqueredirect") return;
  if (!(await page.clone().text()).includes(BUILD.assets)) throw new Error("The site is being updated.");
  const cache = await caches.open(BUILD_CACHE);
  await cache.addAll(BUILD.files);
  await cache.put(SCOPE, page);
}

/** The host's own lessons are a bonus: one that is missing does not keep the rest from being stored. */
async function storeHostedLessons(): Promise<void> {
  const catalogue = await (await fetchLesson(`${SCOPE}lessons/index.md`)).text();
  const links = catalogue
    .replace(/```[\s\S]*?```/g, "")
    .matchAll(/\]\(<?(?:\.\/)?((?:[\p{L}\p{N}_-]+\.)+md)[\s>)]/gu);
  await Promise.allSettled([...links].map(([, file]) => fetchLesson(`${SCOPE}lessons/${file}`)));
}

async function dropOtherBuilds(): Promise<void> {
  for (const name of await caches.keys()) {
    if (name.startsWith(CACHE_PREFIX) && name !== BUILD_CACHE && name !== LESSON_CACHE)
      await caches.delete(name);
  }
}

function isGood(response: Response): boolean {
  return response.ok || response.type === "opaqueredirect";
}

/** The network's answer if it is good and comes in time, and otherwise what was stored. */
async function preferFresh(fresh: Promise<Response>, url: string, cacheName: string): Promise<Response> {
  const stored = await caches.match(url, { cacheName });
  if (!stored) return fresh;
  const late = new Promise<Response>((resolve) => setTimeout(resolve, PATIENCE_MILLISECONDS, stored));
  const answer = fresh.then((response) => (isGood(response) ? response : stored)).catch(() => stored);
  return Promise.race([answer, late]);
}

function fetchLesson(url: string): Promise<Response> {
  const fresh = fetch(url, { cache: "no-cache" }).then(async (response) => {
    // With full storage the lesson is still shown.
    if (response.ok) await (await caches.open(LESSON_CACHE)).put(url, response.clone()).catch(() => {});
    return response;
  });
  return preferFresh(fresh, url, LESSON_CACHE);
}

self.addEventListener("install", (event) => {
  event.waitUntil(storeBuild().then(() => storeHostedLessons().catch(() => {})));
});

self.addEventListener("activate", (event) => {
  event.waitUntil(dropOtherBuilds().then(() => self.clients.claim()));
});

self.addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method !== "GET" || !request.url.startsWith(SCOPE)) return;
  const path = request.url.slice(SCOPE.length).replace(/[?#].*/, "");
  if (path === "" || path === "index.html") {
    // A browser must follow a page's redirect itself, and refuses an answer that was fetched through one.
    const fresh = fetch(request.url, { cache: "no-cache", redirect: request.redirect });
    event.respondWith(preferFresh(fresh, SCOPE, BUILD_CACHE));
  } else if (path.startsWith("assets-")) {
    event.respondWith(caches.match(request, { ignoreVary: true }).then((stored) => stored ?? fetch(request)));
  } else if (path.startsWith("lessons/")) {
    event.respondWith(fetchLesson(request.url));
  }
});

export {};
