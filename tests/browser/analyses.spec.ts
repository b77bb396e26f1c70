// What each tab shows, on the page's own examples.

import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import {
  annotations,
  beside,
  button,
  choose,
  example,
  explanation,
  pane,
  paste,
  press,
  sentence,
  settled,
  source,
  start,
  TABS,
  visit,
  word,
} from "./support/page";

for (const [language, file] of [
  ["IR", "nest.ll"],
  ["MIR", "sum.aarch64.mir"],
]) {
  test(`pasted ${language} can be stepped forward and back on every tab`, async ({ page }) => {
    await start(page, "Names", example(file));
    const shown = () =>
      Promise.all([annotations(page), sentence(page), pane(page, "State")].map((part) => part.textContent()));
    for (const tab of TABS) {
      await choose(page, tab);
      const finished = await annotations(page).textContent();
      await press(page, "First step");
      await expect(annotations(page)).toHaveText("");
      const seen = [await shown()];
      for (let step = 1; step <= 3; step++) {
        await press(page, "Next step");
        seen.push(await shown());
        expect(seen[step][1], `${tab}, step ${step}`).not.toBe(seen[step - 1][1]);
      }
      for (let step = 2; step >= 0; step--) {
        await press(page, "Previous step");
        expect(await shown(), `${tab}, back at step ${step}`).toEqual(seen[step]);
      }
      await press(page, "Last step");
      await expect(annotations(page)).toHaveText(finished);
    }
  });
}

test("a step lights its line, says what it found, and adds that to the annotations", async ({ page }) => {
  const text = "define i8 @f(i8 %x) {\n  %low = and i8 %x, 15\n  %high = shl i8 %low, 2\n  ret i8 %high\n}\n";
  await start(page, "Known bits", text);
  await press(page, "First step");
  while (!(await sentence(page).textContent()).includes("%low")) await press(page, "Next step");
  await expect(sentence(page)).toContainText("0000????");
  await expect(source(page).locator(".step-current")).toContainText("%low = and");
  await expect(beside(page, text, "%low =")).toContainText("0000????");
  await expect(beside(page, text, "%high =")).toBeHidden();
  await press(page, "Next step");
  await expect(beside(page, text, "%high =")).toContainText("00????00");
  await expect(source(page).locator(".step-input")).toContainText("%low = and");
});

test("each switch of the renamer changes names", async ({ page }) => {
  const text = example("collisions.mir").replace(
    "    %7:",
    "    %9:_(p0) = G_BLOCK_ADDR blockaddress(@mix, %ir-block.b)\n    %7:",
  );
  await start(page, "Names", text);
  await press(page, "Switches");
  const names = async () => (await annotations(page).textContent()).match(/%bb\w+/g);
  const changes = async (flip: () => Promise<unknown>) => {
    const before = await names();
    await flip();
    await settled(page);
    expect(await names()).not.toEqual(before);
  };
  const menu = (name: string) => page.getByRole("combobox", { name });
  await changes(() => menu("Equal hashes are told apart by").selectOption({ index: 1 }));
  await changes(() => menu("A block is known by").selectOption("order"));
  await changes(() => page.getByRole("radio", { name: "LLVM 22" }).check());
  await changes(() => page.getByRole("checkbox", { name: "Hash the results' types" }).click());
  await expect(annotations(page)).toContainText("changed");
  await changes(() => menu("A register operand gives").selectOption({ index: 1 }));
  await changes(() => menu("Blocks and symbols give").selectOption("addresses"));
  await changes(() => button(page, "Shuffle").click());
});

test("a diff of two versions shows the change and not the renumbering", async ({ page }) => {
  const before = example("pack.mir");
  const after = before
    .replace(/%(\d+)/g, (_, number) => `%${Number(number) + 40}`)
    .replace("i32 31712", "i32 31727");
  await start(page, "Diff", before);
  await page.getByRole("textbox", { name: "After" }).fill(after);
  const changes = page.getByRole("group", { name: "Changes" });
  await expect(changes.getByRole("insertion")).toHaveText([/G_CONSTANT i32 31727/]);
  await expect(changes.getByRole("deletion")).toHaveText([/G_CONSTANT i32 31712/]);
  await expect(page.getByRole("group", { name: "Line counts" })).toHaveText(
    /as written −24 \+24.*stable names −1 \+1/,
  );
  await page.getByRole("radio", { name: "Unified" }).check();
  await page.getByRole("checkbox", { name: "Stable names" }).uncheck();
  await expect(changes.getByRole("insertion")).toHaveCount(24);
});

test("in a dump, a pass can be picked, and those that changed nothing are marked", async ({ page }) => {
  await start(page, "Diff", example("passes.txt"));
  const passes = page.getByRole("list", { name: "Passes" });
  await expect(passes.getByRole("button", { name: "LowerExpect" })).toContainText("unchanged");
  await passes.getByRole("button", { name: "SimplifyCFG" }).click();
  await expect(page.getByRole("group", { name: "Changes" }).getByRole("insertion").first()).toContainText(
    "select",
  );
  await page.getByRole("checkbox", { name: "Changed only" }).check();
  await expect(passes).not.toContainText("unchanged");
});

test("shuffling changes the result under dominance, and never under DFS-in", async ({ page }) => {
  await start(page, "Predicates", example("order.ll"));
  await press(page, "Switches");
  await choose(page, "Rewrite");
  const resultsUnder = async (order: string) => {
    await page.getByRole("combobox").selectOption(order);
    const results = new Set();
    for (let seed = 0; seed < 8; seed++) {
      await press(page, "Shuffle");
      results.add(await page.getByRole("group", { name: "Changes" }).textContent());
    }
    return results.size;
  };
  expect(await resultsUnder("dominance")).toBeGreaterThan(1);
  expect(await resultsUnder("dfs-in")).toBe(1);
});

test("a block is selected from either graph, and the editor follows", async ({ page }) => {
  await start(page, "Predicates", example("facts.ll"));
  await pane(page, "Graph")
    .getByRole("button", { name: /^valid/ })
    .click();
  await expect(source(page).locator(".selected-definition")).toHaveText("valid");
  await expect(explanation(page)).toContainText("%x <u 16");
  await choose(page, "Dominators");
  await expect(pane(page, "Dominators").getByRole("button", { pressed: true })).toContainText("valid");
  await pane(page, "Dominators")
    .getByRole("button", { name: /^letter/ })
    .press("Enter");
  await expect(explanation(page)).toContainText("%x >=u 10");
});

test("one loop has one trip count as IR and as AArch64 and Hexagon MIR, and runs", async ({ page }) => {
  await start(page, "Loops", example("sum.ll"));
  await explanation(page).getByRole("button", { name: "Promote stack slots to SSA" }).click();
  await expect(source(page)).toContainText("phi");
  await page.keyboard.press("ControlOrMeta+z");
  await expect(source(page)).not.toContainText("phi");

  const rotated = `define i32 @sum(ptr %a) {
entry:
  br label %loop
loop:
  %i = phi i32 [ -4, %entry ], [ %4, %loop ]
  %4 = add i32 %i, 4
  %more = icmp ult i32 %4, 96
  br i1 %more, label %loop, label %out
out:
  ret i32 %4
}`;
  await choose(page, "Run");
  for (const [text, header, counter] of [
    [rotated, "loop:", "%4 ="],
    [example("sum.aarch64.mir"), "bb.2:", "%14:"],
    [example("sum.hexagon.mir"), "bb.2:", "%4:"],
  ]) {
    await paste(page, text);
    await pane(page, "Run").getByRole("textbox").first().fill("4096");
    await expect(beside(page, text, header)).toContainText(/\b25\b/);
    await expect(beside(page, text, counter)).toContainText("= 96");
    await expect(pane(page, "Run")).toContainText("It returned");
  }
});

test("a looping PHI is known better in precise mode, and its bits can be asked about", async ({ page }) => {
  const text = example("first.ll");
  await visit(page);
  const bits = beside(page, text, "%i = phi");
  await page.getByRole("radio", { name: "LLVM 22" }).check();
  await expect(bits).toContainText("??????00");
  await page.getByRole("radio", { name: "Precise" }).check();
  await expect(bits).toContainText(/^00\?{4}00/);

  await bits.getByTitle("bit 1").click();
  await expect(explanation(page).getByRole("heading").first()).toContainText(/bit 1 of %i/);
  await expect(explanation(page)).toContainText("%step");
});

test("a load stays behind a store until its pointer is noalias", async ({ page }) => {
  const text = example("aliasing.ll");
  await start(page, "Value numbers", text);
  await word(page, "%again = load", "%again").click();
  await expect(explanation(page)).toContainText("store i32 %new, ptr %total");
  await expect(explanation(page)).toContainText("noalias");
  await expect(beside(page, text, "%again = load")).not.toContainText("%first");

  await word(page, "define", "%total").click({ position: { x: 0, y: 5 } });
  await page.keyboard.type("noalias ");
  await expect(beside(page, text, "%again = load")).toContainText("%first");
  await choose(page, "Rewrite");
  await expect(
    pane(page, "Rewrite").getByRole("deletion").filter({ hasText: "%again = load" }),
  ).toBeVisible();
  await press(page, "Apply to the text");
  await expect(source(page)).not.toContainText("%again = load");
});

test("a second value is compared by a click with Shift, and the selection outlives the tab", async ({
  page,
}) => {
  await start(page, "Value numbers", example("aliasing.ll"));
  await word(page, "%first = load", "%first").click();
  await word(page, "%again = load", "%again").click({ modifiers: ["Shift"] });
  await expect(explanation(page).getByRole("heading").first()).toContainText(/%first.*%again/);
  await choose(page, "Names");
  await expect(source(page).locator(".selected-definition")).toHaveText("%first");
  await expect(source(page).locator(".selected-use")).toHaveCount(2);
});

test("a remedy is applied to the text or to the switches, and keeps its promise", async ({ page }) => {
  const text = readFileSync("docs/examples/spread.ll", "utf8");
  await start(page, "Value numbers", text);
  await word(page, "%again = load", "%again").click();
  const both = explanation(page)
    .getByRole("listitem")
    .filter({ hasText: /noalias.*%total.*noalias.*%count/ });
  await both.getByRole("button", { name: "Apply" }).click();
  await expect(source(page)).toContainText("ptr noalias %total, ptr noalias %count, ptr %step");
  await expect(beside(page, text, "%again = load")).toContainText("redundant");

  const chain = Array.from({ length: 8 }, (_, step) => `  %v${step + 1} = xor i8 %v${step}, 1\n`).join("");
  const deep = `define i8 @f(i8 %x) {\n  %v0 = and i8 %x, 3\n${chain}  ret i8 %v8\n}\n`;
  await paste(page, deep);
  await choose(page, "Known bits");
  await word(page, "%v8 = xor", "%v8").click();
  await press(page, "Apply");
  await expect(page.getByRole("radio", { name: "LLVM 22" })).toBeChecked();
  await expect(beside(page, deep, "%v8 = xor")).toContainText("000000??");
});
