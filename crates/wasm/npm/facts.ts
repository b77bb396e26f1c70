// Generated from the Rust types by crates/core/src/api/tests/typescript.rs.

/** Digits, a value's name, or `[operation, width, ...operands]`. */
export type Formula = string | [string, number, ...Formula[]];

export type AssumedCount = { trip_count: string, assumptions: Array<string>, };

export type BitFacts = { values: Array<KnownBits>,
/**
 * The uses at which a condition tells more than the definition does.
 */
uses: Array<BitsAtUse>,
/**
 * What is known of the returned value, over all returns. Null if there is none, or more than one.
 */
result: ReturnedBits | null,
/**
 * Only with the switch `pin`.
 */
refused_pins?: Array<RefusedPin>, };

export type BitsAtUse = { instruction: number, name: string, bits: string,
/**
 * In the text, from 1.
 */
line: number,
/**
 * Its place in the source, and then each call through which it was inlined.
 */
source?: Array<SourceLocation>, };

export type BlockCount = { name: string, count: number, };

export type BranchCondition = { name?: string,
/**
 * Only where it has no name.
 */
instruction?: number, expression: string,
/**
 * Null where it is open.
 */
always: boolean | null,
/**
 * In the text, from 1.
 */
line: number,
/**
 * Its place in the source, and then each call through which it was inlined.
 */
source?: Array<SourceLocation>, };

export type BranchFacts = {
/**
 * Each scalar compare and overflow flag.
 */
conditions: Array<BranchCondition>, dead_edges: Array<Edge>, dead_blocks: Array<string>, invariants: Array<LoopInvariant>, };

export type CheckFacts = { blocks: number, instructions: number,
/**
 * Only in MIR, as are the next two.
 */
target?: string | null,
/**
 * `generic`, `legalized`, `selected`, `out of SSA` or `allocated`.
 */
stage?: string, without_meaning?: Array<OpcodeCount>, };

export type CopyOrigin = { "kind": "edge" } & Edge | { "kind": "assume", instruction: number, };

/**
 * An input on which the second function does not do as the first.
 */
export type Counterexample = {
/**
 * Each input's name and value. A number is spelled as `run` takes it, and a pointer by its object.
 */
inputs: Array<[string, string]>,
/**
 * A sentence for each object that the runs reach.
 */
memory: Array<string>,
/**
 * What each function does where the difference shows, such as `returns 5`.
 */
outcomes: [string, string],
/**
 * Why they part, in a sentence.
 */
cause: string,
/**
 * The line of the second function's text at which they part, from 1.
 */
line: number,
/**
 * The steps of each run.
 */
runs: [Array<RunStep>, Array<RunStep>],
/**
 * For each run, the index of the step at which they part.
 */
parting: [number, number],
/**
 * Small changes to the second function, each of which has been found to mend the rewrite.
 */
mends: Array<Repair>, };

export type Edge = { from: string, to: string, };

export type Ending = "returned" | "undefined" | "limit" | "stopped" | "stuck";

/**
 * What each command says of one function. Values and blocks are spelled as in the text, an instruction is
 * its index from 0, and a number that may be large is a string of decimal digits.
 */
export type Facts = { check: CheckFacts, rename: NameFacts, loops: LoopFacts, "known-bits": BitFacts, predicates: PredicateFacts, branches: BranchFacts, flow: FlowFacts, findings: FindingFacts, "memory-ssa": MemoryFacts, gvn: NumberFacts, run: RunFacts, promote: SlotFacts, };

export type FindingFact = { kind: FindingKind,
/**
 * For people.
 */
message: string,
/**
 * Null for a loop.
 */
instruction: number | null, loop_depth: number,
/**
 * The command that explains it.
 */
command: string, is_rewrite: boolean,
/**
 * In the text, from 1.
 */
line: number,
/**
 * Its place in the source, and then each call through which it was inlined.
 */
source?: Array<SourceLocation>, };

export type FindingFacts = {
/**
 * Those of the deepest loops first.
 */
findings: Array<FindingFact>, };

export type FindingKind = "check" | "mask" | "extension" | "flag" | "redundant-load" | "invariant-load" | "endless-loop";

export type FlowBlock = { name: string,
/**
 * Null for the entry, and for a block that cannot be reached.
 */
dominator: string | null,
/**
 * Null if the function's frontiers are too large.
 */
frontier: Array<string> | null,
/**
 * Of the innermost loop that holds it.
 */
header: string | null, };

export type FlowFacts = { blocks: Array<FlowBlock>, };

export type InductionRegister = { register: string, bump: string, add: string, };

export type InductionVariable = { name: string, recurrence: string, };

export type KnownBits = { name: string,
/**
 * `0`, `1` or `?` for each bit, highest first.
 */
bits: string, sign_bits: number,
/**
 * In precise mode, where it says more than the bits.
 */
range?: ValueRange,
/**
 * With the switch `pin`, the bits that rest on it.
 */
assumed?: string,
/**
 * In the text, from 1.
 */
line: number,
/**
 * Its place in the source, and then each call through which it was inlined.
 */
source?: Array<SourceLocation>, };

export type Loop = { header: string,
/**
 * Digits, or an expression to read; null where no exact count is known.
 */
trip_count: string | null, parent: string | null, preheader: string | null, latches: Array<string>, exits: Array<Edge>,
/**
 * Only in LLVM mode.
 */
induction_register?: InductionRegister | null,
/**
 * Only in precise mode, as are the next three.
 */
induction_variables?: Array<InductionVariable>, max_trip_count?: string | null, may_never_end?: boolean, assumed?: AssumedCount,
/**
 * Where there is no exact count, an expression that the count does not exceed.
 */
at_most?: string,
/**
 * The trip count's expression, for programs.
 */
formula?: Formula,
/**
 * Why there is no exact count.
 */
cause?: string,
/**
 * In the text, from 1.
 */
line: number,
/**
 * Its place in the source, and then each call through which it was inlined.
 */
source?: Array<SourceLocation>, };

export type LoopFacts = { loops: Array<Loop>, irreducible_edges: Array<Edge>, };

export type LoopInvariant = { header: string, relation: string, };

export type MemoryAccess = { instruction: number, kind: "use" | "def", state: MemoryState,
/**
 * In the text, from 1.
 */
line: number,
/**
 * Its place in the source, and then each call through which it was inlined.
 */
source?: Array<SourceLocation>, };

export type MemoryFacts = { accesses: Array<MemoryAccess>, };

export type MemoryState = { "kind": "entry" } | { "kind": "def", instruction: number, } | { "kind": "phi", block: string, };

export type NameFacts = { values: Array<StableName>, };

export type NumberFacts = { values: Array<NumberedValue>, };

export type NumberedValue = { name: string,
/**
 * Equal for values that are known to be equal; null for a constant.
 */
number: number | null, replaced_by: string | null,
/**
 * Why it is redundant, such as `same-number` or `forwarded`.
 */
redundant: string | null,
/**
 * In the text, from 1.
 */
line: number,
/**
 * Its place in the source, and then each call through which it was inlined.
 */
source?: Array<SourceLocation>, };

export type OpcodeCount = { opcode: string, count: number, };

export type PredicateCopy = { name: string, value: string, operand: string, fact: string, origin: CopyOrigin, edge_only: boolean, uses: Array<number>,
/**
 * In the text, from 1.
 */
line: number,
/**
 * Its place in the source, and then each call through which it was inlined.
 */
source?: Array<SourceLocation>, };

export type PredicateFacts = { order: Array<string>,
/**
 * The first dominates the last, and the second is unordered with both.
 */
broken_law: [string, string, string] | null, copies: Array<PredicateCopy>, };

export type RefusedPin = { pin: string, cause: string, };

/**
 * A change after which the second function has been found to have no counterexample.
 */
export type Repair = {
/**
 * Such as "drop `nsw` from `%r`".
 */
text: string, };

export type ReturnedBits = { bits: string, };

export type RunFacts = {
/**
 * Each value's last result.
 */
values: Array<RunValue>, end: Ending, message: string, executed: number, result?: string | null,
/**
 * How often each block ran.
 */
blocks: Array<BlockCount>, skipped_calls: number, unused_settings: Array<string>, };

/**
 * One thing that a run does on a counterexample.
 */
export type RunStep = {
/**
 * From 1.
 */
line: number,
/**
 * Such as `%r = poison`.
 */
text: string, };

export type RunValue = { name: string,
/**
 * Null for poison.
 */
value: string | null,
/**
 * In the text, from 1.
 */
line: number,
/**
 * Its place in the source, and then each call through which it was inlined.
 */
source?: Array<SourceLocation>, };

export type SlotFacts = { slots: Array<StackSlot>, };

export type SourceLocation = { file: string, line: number, column: number, };

export type StableName = { name: string, stable_name: string, hash: string, counter: number,
/**
 * In the text, from 1.
 */
line: number,
/**
 * Its place in the source, and then each call through which it was inlined.
 */
source?: Array<SourceLocation>, };

export type StackSlot = { name: string, promoted: boolean, phis: Array<string>, cause: string | null,
/**
 * In the text, from 1.
 */
line: number,
/**
 * Its place in the source, and then each call through which it was inlined.
 */
source?: Array<SourceLocation>, };

/**
 * The least and the greatest value, in each order.
 */
export type ValueRange = { unsigned: [string, string], signed: [string, string], };
