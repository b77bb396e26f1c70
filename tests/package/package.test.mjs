// Installs the packed tarball in an empty project and uses it as its users would.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

const project = mkdtempSync(join(tmpdir(), "irlens-package-"));
after(() => rmSync(project, { recursive: true }));

const write = (name, text) => writeFileSync(join(project, name), text);
const run = (program, ...args) =>
  execFileSync(program, args, { cwd: project, encoding: "utf8", maxBuffer: 1 << 28 });

write("package.json", '{ "type": "module" }');
write("reexport.js", 'export * from "irlens";');
run("npm", "install", "--offline", "--no-audit", "--no-fund", process.env.IRLENS_TARBALL);
const irlens = await import(pathToFileURL(join(project, "reexport.js")));
await irlens.init();

const COMMANDS = [
  "check",
  "rename",
  "loops",
  "known-bits",
  "predicates",
  "branches",
  "memory-ssa",
  "gvn",
  "flow",
  "run",
  "promote",
];
const programs = new URL("../programs/compiled/", import.meta.url);
const inputs = readdirSync(programs).map((name) => [name, readFileSync(new URL(name, programs), "utf8")]);

for (const command of COMMANDS) {
  test(`${command} gives the same JSON natively and in wasm`, () => {
    for (const [name, text] of inputs) {
      write(name, text);
      for (const mode of ["llvm", "precise"]) {
        const native = JSON.parse(
          run(process.env.IRLENS_COMMAND, command, name, "--format=json", `--mode=${mode}`),
        );
        assert.ok(native.functions.length > 1);
        assert.deepEqual(
          irlens.analyse(command, text, { mode }).functions,
          native.functions,
          `${name}, ${mode}`,
        );
      }
    }
  });
}

test("verdicts and findings are the same natively and in wasm", () => {
  const [name, text] = inputs.find(([name]) => name.endsWith(".ll"));
  write(name, text);
  const native = (...words) =>
    JSON.parse(run(process.env.IRLENS_COMMAND, ...words, "--format=json")).functions;
  const found = irlens.analyse("findings", text).functions.map((facts) => ({ ...facts, file: name }));
  assert.deepEqual(found, native("findings", name));

  const doubled = (body) => `define i8 @f(i8 %x) {\n  %r = ${body}\n  ret i8 %r\n}\n`;
  const [before, after] = [doubled("mul i8 %x, 2"), doubled("shl i8 %x, 1")];
  write("before.ll", before);
  write("after.ll", after);
  assert.deepEqual(irlens.verify(before, after).functions, native("verify", "before.ll", "after.ll"));
  assert.equal(irlens.verify(before, doubled("shl nuw i8 %x, 1")).functions[0].verdict, "refuted");
});

test("a seed shuffles alike natively and in wasm", () => {
  const [name, text] = inputs.find(([name]) => name.endsWith(".ll"));
  write(name, text);
  const native = run(
    process.env.IRLENS_COMMAND,
    "predicates",
    name,
    "--emit",
    "--order=dominance",
    "--seed=9",
  );
  assert.equal(irlens.emit("predicates", text, { switches: { order: "dominance", seed: 9 } }), native);
});

test("the types describe the real answers, and none is any", () => {
  const installed = join(project, "node_modules/irlens");
  for (const name of readdirSync(installed).filter((name) => name.endsWith(".d.ts"))) {
    const code = readFileSync(join(installed, name), "utf8").replace(/\/\*.*?\*\//gs, "");
    assert.doesNotMatch(code, /\bany\b/, name);
  }
  // An answer written out as a literal fails to compile if it has a field too many or too few.
  const answers = COMMANDS.flatMap((command) =>
    inputs.map(
      ([, text]) => `(${JSON.stringify(irlens.analyse(command, text))}) satisfies Answer<"${command}">;`,
    ),
  );
  const diff = irlens.diff(inputs[0][1], inputs[0][1].replace("255", "254"));
  const likenesses = [0, 1].flatMap((index) =>
    irlens.like("%y = shl i8 %x, 1\n%c = icmp ult i8 %y, 9", index),
  );
  assert.deepEqual(
    likenesses.map(({ operation }) => operation),
    ["mul", "compare"],
  );
  write(
    "typed.ts",
    `import { type Answer, analyse, type Diff, type Likeness } from "irlens";
     // @ts-expect-error: known bits have no loops
     analyse("known-bits", "").functions[0].loops;
     (${JSON.stringify(diff)}) satisfies Diff;
     (${JSON.stringify(likenesses)}) satisfies Likeness[];
     ${answers.join("\n")}`,
  );
  run("tsc", "--strict", "--noEmit", "--module", "nodenext", "typed.ts");
});

test("it works under a bundler", () => {
  write(
    "app.js",
    `import { analyse, init } from "irlens";
     import wasm from "irlens/irlens.wasm";
     await init(wasm);
     console.log(analyse("known-bits", "%low = and i8 %x, 15\\nret i8 %low").functions[0].values.at(-1).bits);`,
  );
  run(
    "esbuild",
    "app.js",
    "--bundle",
    "--format=esm",
    "--target=es2022",
    "--loader:.wasm=binary",
    "--outfile=bundle.js",
    "--log-level=error",
  );
  assert.equal(run("node", "bundle.js"), "0000????\n");
});

test("100,000 chained blocks, nested loops or copies fit wasm's stack", () => {
  const count = 100_000;
  const repeat = (line) => Array.from({ length: count }, (_, n) => line(n)).join("");
  const chain = `${repeat((n) => `b${n}:\n  br label %b${n + 1}\n`)}b${count}:\n`;
  const latches = repeat(
    (n) => `l${count - n}:\n  br i1 %c, label %b${count - n}, label %l${count - n - 1}\n`,
  );
  for (const text of [
    `define void @chain() {\n${chain}  ret void\n}`,
    `define void @nest(i1 %c) {\n${chain}  br label %l${count}\n${latches}l0:\n  ret void\n}`,
    `bb.0:\n  %0:_(s32) = G_CONSTANT i32 4\n${repeat((n) => `  %${n + 1}:_(s32) = COPY %${n}\n`)}`,
  ]) {
    for (const command of COMMANDS) {
      for (const mode of command === "known-bits" || command === "loops"
        ? ["llvm", "precise"]
        : ["precise"]) {
        assert.ok(irlens.listing(command, text, { mode }).split("\n").length > count, `${command}, ${mode}`);
      }
    }
  }
});

test("the README's program runs", () => {
  const readme = readFileSync(join(project, "node_modules/irlens/README.md"), "utf8");
  write("readme.js", readme.match(/```js\n(.*?)```/s)[1]);
  assert.match(run("node", "readme.js"), /Why bit 7 of %low is 0/);
});
