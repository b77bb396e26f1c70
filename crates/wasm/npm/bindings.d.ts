// What wasm-bindgen generates from ../src/lib.rs. Its own declarations use `any`, so they are not shipped.

export default function init(source?: { module_or_path: unknown }): Promise<unknown>;
export function analyse(command: string, text: string, options: unknown): unknown;
export function emit(command: string, text: string, options: unknown): string;
export function listing(command: string, text: string, options: unknown): string;
export function why(command: string, text: string, question: unknown, options: unknown): string;
export function steps(command: string, text: string, question: unknown, options: unknown): string[];
export function like(text: string, instruction: number, options: unknown): unknown;
export function diff(before: string, after: string | undefined, options: unknown): unknown;
export function verify(before: string, after: string | undefined, options: unknown): unknown;
