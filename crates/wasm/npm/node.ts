import { readFile } from "node:fs/promises";
import { init as initFrom, type WasmSource } from "./index.js";

export * from "./index.js";

/** Node's `fetch` cannot read files, so the default module is read here. */
export async function init(source?: WasmSource): Promise<void> {
  await initFrom(source ?? (await readFile(new URL("./bindings_bg.wasm", import.meta.url))));
}
