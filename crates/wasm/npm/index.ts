import load, * as wasm from "./bindings.js";
import type {
  Answer,
  Command,
  Diff,
  Likeness,
  Options,
  Question,
  RewritingCommand,
  Verdicts,
  WasmSource,
} from "./types.js";

export type * from "./facts.js";
export type * from "./types.js";

/** Loads the WebAssembly module, by default from beside this file. Await it before any other call. */
export async function init(source?: WasmSource): Promise<void> {
  await load(source === undefined ? undefined : { module_or_path: source });
}

/** Each function's facts, as `irlens COMMAND --format=json` gives them, and the diagnostics. */
export function analyse<C extends Command>(command: C, text: string, options?: Options): Answer<C> {
  return wasm.analyse(command, text, options) as Answer<C>;
}

/** The text, rewritten as by `--emit`. Throws if it has errors. */
export function emit(command: RewritingCommand, text: string, options?: Options): string {
  return wasm.emit(command, text, options);
}

/** The functions' text, with the facts as comments. Throws if it has errors. */
export function listing(command: Command, text: string, options?: Options): string {
  return wasm.listing(command, text, options);
}

/** The derivation of one fact, or the cause of its absence, in the text's only or chosen function. */
export function why(command: Command, text: string, question: Question, options?: Options): string {
  return wasm.why(command, text, question, options);
}

/** What the algorithm did in the text's only or chosen function, a sentence for each step. */
export function steps(command: Command, text: string, question?: Question, options?: Options): string[] {
  return wasm.steps(command, text, question, options);
}

/**
 * The generic operations that the instruction of this index is like, in the text's only or chosen function:
 * one for each of its results, its branch condition and the flags that it sets, where those are like one.
 */
export function like(
  text: string,
  instruction: number,
  options?: Pick<Options, "target" | "function">,
): Likeness[] {
  return wasm.like(text, instruction, options) as Likeness[];
}

/**
 * What changed between two texts under stable names or, without `after`, from pass to pass in a dump.
 * The mode and the switches are those of `rename`. A function with errors is compared as it is written.
 */
export function diff(before: string, after?: string, options?: Options): Diff {
  return wasm.diff(before, after, options) as Diff;
}

/** Whether each rewrite keeps its function's meaning: between two texts, from `@src` to `@tgt`, or from pass to pass. */
export function verify(before: string, after?: string, options?: Options): Verdicts {
  return wasm.verify(before, after, options) as Verdicts;
}
