// Verdicts on rewrites, and what the solver adds to explanations.

import { expect, test } from "@playwright/test";
import { beside, button, choose, explanation, pane, press, settled, source, start } from "./support/page";

const verdict = (page) => page.getByRole("region", { name: "Verdict" });
const run = (page, name) => page.getByRole("list", { name });

const copy = (pass, body) => `; *** IR Dump After ${pass} on f ***\ndefine i8 @f(i8 %x) {\n  ${body}\n}\n`;
const DUMP = [
  copy("SROAPass", "%a = mul i8 %x, 1\n  %b = add i8 %a, 1\n  %r = xor i8 %b, 5\n  ret i8 %r"),
  copy("EarlyCSEPass", "%b = add i8 %x, 1\n  %r = xor i8 %b, 5\n  ret i8 %r"),
  copy("SimplifyCFGPass", "%b = add i8 %x, 1\n  %r = xor i8 %b, 5\n  ret i8 %r"),
  copy("InstCombinePass", "%b = add nsw i8 %x, 1\n  %r = xor i8 %b, 5\n  ret i8 %r"),
].join("");

test("the pass that adds a wrong nsw is found, stepped through and mended", async ({ page }) => {
  await start(page, "Diff", DUMP);
  const passes = page.getByRole("list", { name: "Passes" });
  await expect(passes.getByRole("button", { name: /EarlyCSE/ })).toContainText("proved");
  await expect(passes.locator("[aria-current]")).toContainText(/InstCombinePass.*refuted/);
  await expect(verdict(page)).toContainText("nsw makes %b poison when %x is 127");

  await press(page, "Start");
  await expect(run(page, "Second run").getByRole("listitem")).toHaveText([/%x = 127/]);
  await press(page, "Step");
  await expect(run(page, "First run").locator("[aria-current]")).toContainText("%b = -128 they part");
  await expect(run(page, "Second run").locator("[aria-current]")).toContainText("%b = poison they part");
  await press(page, "End");
  await expect(run(page, "Second run").locator("[aria-current]")).toContainText("returns poison");
  await press(page, "Back");
  await expect(run(page, "Second run").locator("[aria-current]")).toContainText("%r = poison");

  await page.reload();
  await expect(run(page, "Second run").locator("[aria-current]")).toContainText("%r = poison");
  await press(page, "Where they part");
  await button(page, "Export").click();
  await expect(page.getByRole("dialog")).toContainText("%b = poison  (they part)");
  await page.keyboard.press("Escape");

  await verdict(page).getByRole("button", { name: "Apply" }).click();
  await expect(verdict(page)).toContainText("proved");
  await expect(source(page)).not.toContainText("nsw");
});

test("the limits decide between a partial verdict and a proof", async ({ page }) => {
  const loop = `br label %l\nl:\n  %i = phi i2 [0, %0], [%n, %l]\n  %n = add i2 %i, 1\n  %c = icmp eq i2 %n, %x\n  br i1 %c, label %e, label %l\ne:`;
  await start(
    page,
    "Diff",
    `define i2 @src(i2 %x) {\n  ${loop}\n  ret i2 %n\n}\ndefine i2 @tgt(i2 %x) {\n  ret i2 %x\n}\n`,
  );
  await expect(verdict(page)).toContainText("proved");
  await button(page, "Limits…").click();
  await page.getByLabel("Trips").fill("2");
  await expect(page.getByRole("region", { name: "Verdict", includeHidden: true })).toContainText(
    /partial.*at most 2 trips/,
  );
});

test("a long dump is verified when that is asked for", async ({ page }) => {
  const body = (pass) =>
    `%r = ${pass >= 110 ? "add i8 %x, 2" : ["add i8 %x, 1", "sub i8 %x, -1"][pass % 2]}\n  ret i8 %r`;
  await start(
    page,
    "Diff",
    Array.from({ length: 112 }, (_, pass) => copy(`Pass${pass}`, body(pass))).join(""),
  );
  await button(page, "Verify all 110").click();
  await expect(page.getByRole("list", { name: "Passes" }).locator("[aria-current]")).toContainText(
    /Pass110.*refuted/,
  );
});

test("a rewrite of ours has its verdict, before Apply and after", async ({ page }) => {
  await start(
    page,
    "Value numbers",
    "define i8 @f(i8 %x) {\n  %a = mul i8 %x, 3\n  %b = mul i8 %x, 3\n  %r = add i8 %a, %b\n  ret i8 %r\n}\n",
  );
  await choose(page, "Rewrite");
  await expect(pane(page, "Rewrite").getByRole("region", { name: "Verdict" })).toContainText("proved");
  await press(page, "Apply to the text");
  await expect(page.getByRole("group", { name: "Applied rewrite" })).toContainText("proved");
});

test("the solver is fetched only for a job, and settles an unknown bit", async ({ page }) => {
  const workers = [];
  page.on("worker", (worker) => workers.push(worker));
  const text =
    "define i8 @f(i8 noundef %x) {\n  %n = add i8 %x, 7\n  %m = mul i8 %n, %x\n  %s = add i8 %m, %x\n  %r = xor i8 %s, %x\n  ret i8 %r\n}\n";
  await start(page, "Known bits", text);
  expect(workers).toHaveLength(1);
  await beside(page, text, "%r = xor").locator("[data-key$='bit 0']").click();
  await settled(page);
  await expect(explanation(page)).toContainText("the solver proves that the bit is always 0");
  expect(await workers[1].evaluate(() => self.name)).toBe("jobs");
});
