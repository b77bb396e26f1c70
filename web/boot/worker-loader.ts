// Starts the worker. Messages that arrive before its Rust code listens are lost.
//
// The published worker is in two parts (see crates/xtask/src/shrink.rs). Where the first calls a
// function of the rest, it finds a placeholder, which loads the rest and then makes the call.

declare function importScripts(url: string): void;
/** Defined by worker.js, which wasm-bindgen writes. */
declare function wasm_bindgen(options: { module_or_path: string }): Promise<WebAssembly.Exports>;

let firstPart: WebAssembly.Exports = {};

/** Rust is in the middle of a call and cannot wait, so this blocks, as a worker may. */
function loadRest(): void {
  const request = new XMLHttpRequest();
  request.open("GET", "./worker_rest.wasm", false);
  request.responseType = "arraybuffer";
  try {
    request.send();
    new WebAssembly.Instance(new WebAssembly.Module(request.response), { primary: firstPart });
  } catch (cause) {
    throw new Error("A part of the page could not be loaded. Check the network, or reload.", { cause });
  }
}

/** Loading the rest overwrites every placeholder in the last table, which holds nothing else. */
function placeholderFor(slot: number) {
  return (...parameters: unknown[]): unknown => {
    loadRest();
    const slots = Object.values(firstPart).findLast((exported) => exported instanceof WebAssembly.Table);
    return slots?.get(slot)(...parameters);
  };
}

// wasm-bindgen's script has no way to be given further imports.
const placeholder = new Proxy({}, { get: (_, slot) => placeholderFor(Number(slot)) });
for (const name of ["instantiate", "instantiateStreaming"]) {
  const instantiate = Reflect.get(WebAssembly, name);
  const withPlaceholders = (source: unknown, imports: object) =>
    instantiate(source, { ...imports, placeholder });
  Reflect.set(WebAssembly, name, withPlaceholders);
}

importScripts("./worker.js");
wasm_bindgen({ module_or_path: "./worker_bg.wasm" }).then(
  (exports) => {
    firstPart = exports;
  },
  // A rejection would go unnoticed, while an error reaches the page.
  reportError,
);

export {};
