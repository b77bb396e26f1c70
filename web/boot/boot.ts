import start from "./app.js";

start().catch((error: unknown) => {
  document.body.textContent = `IR Lens could not start (${error}). Reload the page to try again.`;
});
