import type { Counterexample, Facts } from "./facts.js";

export type Command = keyof Facts;
export type RewritingCommand = "rename" | "predicates" | "gvn" | "findings" | "promote";
export type WasmSource = string | URL | Response | BufferSource | WebAssembly.Module;

export interface Options {
  /** LLVM 22's answer, or the best one, which is the default. */
  mode?: "llvm" | "precise";
  /** The target of MIR, such as `aarch64` or a triple, if the text does not tell. */
  target?: string;
  /** Only this function: its name, or its index among the text's functions. */
  function?: string | number;
  /** In a dump, only the passes whose names contain this. */
  pass?: string;
  /** The command's switches, by their names on the command line. A list switch takes an array. */
  switches?: Record<string, string | number | boolean | string[]>;
}

/** A value (`%x`), a block, or an instruction's index (`"7"`). */
export type Question =
  | string
  | {
      about: string;
      /** As the instruction of this index uses the value. */
      at?: number;
      /** Only this bit; 0 is the lowest. */
      bit?: number;
      /** Why it differs from this value. */
      versus?: string;
    };

export interface Answer<C extends Command> {
  version: 1;
  functions: (Named & Facts[C])[];
  /** The functions that have errors, or a PHI that does not match its predecessors. */
  refused: { name: string; reason: string }[];
  /** Only `check` lists assumptions. */
  diagnostics: Diagnostic[];
}

export interface Named {
  name: string;
  /** A C++ or Rust function's name, as its source spells it. */
  demangled?: string;
  /** In a dump of several passes, the heading above this copy of the function. */
  pass?: string;
}

export interface Diagnostic {
  severity: "error" | "warning" | "assumption";
  message: string;
  help: string | null;
  /** From 1. */
  line: number;
  /** From 1, in UTF-16 units. */
  column: number;
  /** In the text's UTF-8. */
  bytes: { start: number; end: number };
}

export interface Likeness {
  operation: "constant" | "add" | "mul" | "compare";
  /** A compare's, as `icmp` spells it; null if it only sets flags, and for the other operations. */
  predicate: string | null;
  /** The bits that it computes with. Wider operands are cut to this, and the result may be extended. */
  width: number;
  /** One for a constant, and otherwise two. */
  operands: Operand[];
}

export interface Operand {
  kind: "value" | "constant" | "expression";
  /** A name as the text spells it, signed decimal digits, or an expression for people to read. */
  text: string;
}

export interface Diff {
  version: 1;
  functions: FunctionDiff[];
  /** Of two dumps, or with the switch `versus`: the first pass after which each function differs, if any. */
  divergences?: { name: string; pass: string | null }[];
  /** With the switch `why`: what passes did to the instruction. */
  history?: {
    name: string;
    pass: string | null;
    fate: "made" | "changed" | "moved" | "removed";
    line: DiffLine;
  }[];
}

export interface Verdicts {
  version: 1;
  functions: ({ name: string; pass: string | null } & (
    | { verdict: "proved" }
    | { verdict: "partial"; bounds: string[] }
    | { verdict: "refuted"; counterexample: Counterexample }
    | { verdict: "unknown"; cause: string }
  ))[];
}

export interface FunctionDiff {
  /** Null for what lies outside the functions. */
  name: string | null;
  pass: string | null;
  raw: LineCounts;
  renamed: LineCounts;
  hunks: DiffLine[][];
  /** The switch of each kind of difference that was left out. */
  left_out: string[];
  /** Of two dumps, the one that alone has this pass. */
  only_in: "before" | "after" | null;
}

export interface LineCounts {
  removed: number;
  added: number;
}

export interface DiffLine {
  /** Its line in each text, from 1; null where that text lacks it. */
  before: number | null;
  after: number | null;
  text: string;
}
