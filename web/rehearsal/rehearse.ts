// Plays a first visit to an instrumented worker in Node, and records which of its functions ran.
// Usage: node rehearse.mjs worker.js INSTRUMENTED.wasm PROFILE

import { readFileSync, writeFileSync } from "node:fs";
import { runInThisContext } from "node:vm";

interface Exports {
  memory: { buffer: ArrayBuffer };
  __wbindgen_malloc(bytes: number, alignment: number): number;
  /** Gives the profile's size, and writes it if there is room. */
  __write_profile(address: number, room: number): number;
}

interface Bindings {
  (options: { module_or_path: Uint8Array }): Promise<Exports>;
  first_visit(): Uint8Array[];
}

/** dagre's hash tables are seeded anew each time, and run some of their code only now and then. */
const ROUNDS = 500;

const [script = "", instrumented = "", profile = ""] = process.argv.slice(2);

let deliver = (_message: { data: Uint8Array }): void => {
  throw new Error("the worker does not listen");
};
Object.assign(globalThis, {
  postMessage() {},
  addEventListener(_kind: string, listener: typeof deliver) {
    deliver = listener;
  },
});

const bindings: Bindings = runInThisContext(`${readFileSync(script, "utf8")}; wasm_bindgen`);
const worker = await bindings({ module_or_path: readFileSync(instrumented) });
const messages = bindings.first_visit();
for (let round = 0; round < ROUNDS; round++) for (const data of messages) deliver({ data });

const size = worker.__write_profile(0, 0);
const address = worker.__wbindgen_malloc(size, 8);
worker.__write_profile(address, size);
writeFileSync(profile, new Uint8Array(worker.memory.buffer, address, size));
