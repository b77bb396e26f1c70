import start from "./app.js";

function keepForOfflineUse(): void {
  // Plain HTTP, blocked storage and some private windows have no service workers. The page works
  // there all the same while it is online.
  Promise.resolve()
    .then(() => navigator.serviceWorker.register("service-worker.js"))
    .catch(() => {});
}

start().then(keepForOfflineUse, (error: unknown) => {
  document.body.textContent = `IR Lens could not start (${error}). Reload the page to try again.`;
});
