// The page around the analyses: input, the editor, exports, and a worker that fails.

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
  replaceText,
  sentence,
  settled,
  source,
  start,
  TABS,
  typeInFilter,
  visit,
  word,
} from "./support/page";
import { functionNamed } from "./support/session";

test("every example opens with results and no problem", async ({ page }) => {
  await visit(page);
  await button(page, "Examples").click();
  const titles = await page.getByRole("dialog").getByRole("listitem").allTextContents();
  await page.keyboard.press("Escape");
  expect(titles.length).toBeGreaterThan(5);
  for (const title of titles) {
    await press(page, "Examples");
    await press(page, title);
    await expect(annotations(page).or(page.getByRole("list", { name: "Passes" })), title).toContainText(/\S/);
    await expect(page.getByRole("list", { name: "Problems" }), title).toBeHidden();
  }
});

test("markup in a name stays text on every tab and in an export", async ({ page }) => {
  const name = "<img src=x onerror=alert(1)>";
  await start(
    page,
    "Names",
    `define i8 @"${name}"(i8 %"<b>x") {\n"<i>e":\n  %"${name}" = or i8 %"<b>x", 1\n  ret i8 %"${name}"\n}`,
  );
  await word(page, " = or", `%"${name}"`).click();
  for (const tab of TABS) {
    await choose(page, tab);
    await expect(explanation(page)).toContainText(name);
    await expect(pane(page, "Graph")).toContainText("<i>e");
    await expect(page.locator("img[src=x], main :is(b, i)")).toHaveCount(0);
  }
  await button(page, "Export").click();
  await page.getByRole("radio", { name: "Graph as SVG" }).check();
  await expect(page.getByRole("group", { name: "Preview" })).toContainText("&lt;i&gt;e");
});

test("an error is located, and the last good annotations stay, dimmed", async ({ page }) => {
  await start(page, "Known bits", functionNamed("f"));
  await word(page, "%low = and", "and").dblclick();
  await page.keyboard.type("nand");
  await expect(page.getByRole("list", { name: "Problems" })).toContainText(/error\s*2:10.*nand/);
  await expect(source(page).locator(".cm-lintRange-error")).toHaveText("nand");
  await expect(annotations(page)).toContainText("0000????");
  await expect(page.locator(".annotation span").first()).toHaveCSS("font-style", "italic");
  await page.keyboard.press("ControlOrMeta+z");
  await expect(page.getByRole("list", { name: "Problems" })).toBeHidden();
  await expect(page.locator(".annotation span").first()).toHaveCSS("font-style", "normal");
});

test("what was assumed, what has no meaning, and why there is no answer are all said", async ({ page }) => {
  await start(page, "Known bits", "%1:_(s32) = G_NEW_IDEA %0\n%2:_(s32) = G_ADD %1, %1\n");
  await expect(page.getByText(/\d assumptions?/)).toBeVisible();
  await expect(page.locator("summary", { hasText: "no meaning" })).toContainText("G_NEW_IDEA");
  await paste(page, "bb.0:\n%0:_(s32) = G_CONSTANT i32 1\nbb.1:\n%1:_(s32) = G_PHI %1, %bb.1\nG_BR %bb.1\n");
  await expect(explanation(page)).toContainText("does not match its block's predecessors");
  await paste(page, "#include <stdio.h>\nint main(void) {\n  return 0;\n}\n");
  await expect(page.getByRole("list", { name: "Problems" })).toContainText("clang");
  await expect(explanation(page)).toContainText("Paste LLVM IR or MIR");
  await expect(annotations(page)).toHaveText("");
});

test("a function is found by the picker's filter, or by a click in it", async ({ page }) => {
  await start(
    page,
    "Known bits",
    Array.from({ length: 500 }, (_, index) => functionNamed(`f${index}`)).join(""),
  );
  const picker = page.getByRole("button", { name: /^Function/ });
  await picker.click();
  await typeInFilter(page, "f471");
  await page.keyboard.press("Enter");
  await expect(picker).toContainText("@f471");
  await expect(page.locator(`.annotation[data-line="${471 * 5 + 1}"]`)).toBeInViewport();
  await word(page, "@f472", "%x").click();
  await expect(picker).toContainText("@f472");
});

test("the editor finds definitions and uses, and explains opcodes", async ({ page }) => {
  await start(page, "Known bits", example("first.ll"));
  await word(page, "ret i16", "%new").click();
  await page.keyboard.press("Shift+F12");
  await expect(page.getByRole("list", { name: "Uses" }).getByRole("listitem")).toHaveText([/phi/, /ret/]);
  await page.keyboard.press("F12");
  await expect
    .poll(() => page.evaluate(() => getSelection().anchorNode.parentElement.closest(".cm-line").textContent))
    .toContain("%new = add");
  await word(page, "%even =", "shl").hover();
  await expect(page.locator(".hover-help")).toContainText(/Shifts left.*%word << 1/);
});

test("keys step, play and open the help, but not while typing", async ({ page }) => {
  await start(page, "Names", functionNamed("f"));
  const slider = page.getByRole("slider", { name: "Steps taken" });
  await explanation(page).click();
  for (const [key, taken] of [
    ["Home", "0"],
    ["ArrowRight", "1"],
    ["PageDown", "2"],
    ["ArrowLeft", "1"],
  ]) {
    await page.keyboard.press(key);
    await expect(slider).toHaveValue(taken);
  }
  await source(page).press("ArrowRight");
  await source(page).press("F8");
  await expect(slider).toHaveValue("2");
  await source(page).blur();
  await page.keyboard.press("Space");
  await expect(sentence(page)).toContainText("The finished result");
  await expect(button(page, "Play")).toBeVisible();
  await page.keyboard.press("?");
  await expect(page.getByRole("dialog", { name: "Help" })).toContainText("-emit-llvm");
});

test("an export downloads what its preview shows", async ({ page }) => {
  await start(page, "Known bits", example("pack.mir"));
  await button(page, "Export").click();
  const preview = page.getByRole("group", { name: "Preview" });
  for (const [form, part] of [
    ["Listing as Markdown", "```llvm"],
    ["JSON", '"sign_bits"'],
    ["Graph as DOT", "digraph"],
    ["lit test", "KnownBits:000?????"],
  ]) {
    await page.getByRole("radio", { name: form }).check();
    await expect(preview).toContainText(part);
  }
  const download = page.waitForEvent("download");
  await page.getByRole("link", { name: "Download" }).click();
  expect((await download).suggestedFilename()).toBe("pack.known-bits.mir");
  expect(readFileSync(await (await download).path(), "utf8")).toBe(await preview.textContent());
});

test("a long run shows progress and can be cancelled, and the page goes on", async ({ page }) => {
  const endless =
    "define void @f() {\nentry:\n  br label %loop\nloop:\n  %i = phi i64 [ 0, %entry ], [ %next, %loop ]\n  %next = mul i64 %i, 3\n  br label %loop\n}\n";
  await start(page, "Known bits", endless);
  await choose(page, "Run");
  await page.getByRole("spinbutton", { name: "Step limit" }).fill("100000000");
  await expect(page.getByRole("progressbar", { name: "Running" })).toBeVisible();
  await button(page, "Cancel").click();
  await expect(page.getByRole("alert")).toContainText("cancelled");
  await page.getByRole("spinbutton", { name: "Step limit" }).fill("50");
  await expect(pane(page, "Run")).toContainText("It ran 50 instructions");
  await expect(page.getByRole("alert")).toBeHidden();
});

test("a late answer about a text that was replaced is not shown", async ({ page }) => {
  await page.addInitScript(() => {
    const post = Worker.prototype.postMessage;
    const held = [];
    Worker.prototype.postMessage = function (message) {
      held.push(message);
      const release = () => held.splice(0).map((message) => post.call(this, message));
      if (document.body.hasAttribute("data-hold")) addEventListener("release", release);
      else release();
    };
  });
  await start(page, "Names", functionNamed("old"));
  await page.evaluate(() => document.body.toggleAttribute("data-hold"));
  await page.getByRole("tab", { name: "Known bits" }).click();
  await replaceText(page, "define void @new() {\n  %x = nonsense\n}\n");
  await page.evaluate(() => {
    document.body.toggleAttribute("data-hold");
    dispatchEvent(new Event("release"));
  });
  await settled(page);
  await expect(explanation(page)).toContainText("@new has errors");
});

test("a panic in the worker is reported, and the text stays", async ({ page }) => {
  // A message that the worker cannot decode makes it panic as a fault in an analysis would.
  await page.addInitScript(() => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (message) {
      post.call(this, document.body.hasAttribute("data-garble") ? Uint8Array.of(99) : message);
    };
  });
  const text = functionNamed("mine");
  await start(page, "Names", text);
  await page.evaluate(() => document.body.toggleAttribute("data-garble"));
  await page.getByRole("tab", { name: "Known bits" }).click();
  await expect(page.getByRole("alert")).toContainText(/text is safe.*panicked/s);
  await expect(source(page)).toContainText("@mine");
  await page.evaluate(() => document.body.toggleAttribute("data-garble"));
  await button(page, "Try again").click();
  await settled(page);
  await expect(beside(page, text, "%high =")).toContainText("00????00");
});
