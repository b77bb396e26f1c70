// Starts a worker. Messages that arrive before its Rust code listens are lost.

declare function importScripts(url: string): void;
/** Defined by the script that wasm-bindgen writes. */
declare function wasm_bindgen(options: { module_or_path: string }): Promise<unknown>;

// The one for jobs has the solver too, and is fetched only when there is a job.
const program = self.name === "jobs" ? "jobs" : "worker";
importScripts(`./${program}.js`);
// A rejection would go unnoticed, while an error reaches the page.
wasm_bindgen({ module_or_path: `./${program}_bg.wasm` }).catch(reportError);

export {};
