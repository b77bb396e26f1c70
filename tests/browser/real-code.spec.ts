// What compilers really print: clutter, mangled names, source lines and large graphs.

import { readFileSync } from "node:fs";
import { expect, type Page, test } from "@playwright/test";
import {
  beside,
  button,
  choose,
  explanation,
  pane,
  paste,
  press,
  settled,
  source,
  start,
  typeInFilter,
  visit,
  word,
} from "./support/page";
import { shared, stored, unpack } from "./support/session";

const CODE = readFileSync("tests/programs/debug/histogram.ll", "utf8");
const SOURCE = "tests/programs/debug/histogram.cpp";

const sourceLine = (page: Page, part: string) =>
  page.getByRole("list", { name: "Source lines" }).getByRole("listitem").filter({ hasText: part });

async function addSource(page: Page) {
  await page.locator("[type=file]").first().setInputFiles(SOURCE);
  await expect(sourceLine(page, "marks[i]")).toBeVisible();
  await settled(page);
}

test("clutter is folded until the cursor or the control opens it, and the text stays whole", async ({
  page,
}) => {
  await start(page, "Known bits", CODE);
  await expect(source(page)).toContainText(/define void @Histogram::add\(ptr %0this, ptr %1samples/);
  await expect(source(page)).not.toContainText(/#dbg_value|, !tbaa|noundef/);
  await word(page, "= lshr", "lshr").click();
  await page.keyboard.press("End");
  await expect(source(page).locator(".cm-line", { hasText: "= lshr" })).toContainText(", !dbg");
  await press(page, "Tidy");
  await expect(source(page)).toContainText(/@_ZN9Histogram3add.*#dbg_value.*, !tbaa/);
  await expect.poll(() => stored(page)).toEqual([CODE]);
  await page.reload();
  await expect(button(page, "Tidy")).toHaveAttribute("aria-pressed", "false");
});

test("a function is found by either of its names", async ({ page }) => {
  await start(page, "Loops", CODE);
  const picker = page.getByRole("button", { name: /^Function/ });
  for (const [typed, shown] of [
    ["sum(Bytes", "@sum"],
    ["_ZN9Histogram", "@Histogram::add"],
  ]) {
    await picker.click();
    await typeInFilter(page, typed);
    await page.keyboard.press("Enter");
    await expect(picker).toContainText(shown);
  }
});

test("a source line leads to its code, and code to its source line", async ({ page }) => {
  await start(page, "Value numbers", CODE);
  await choose(page, "Source");
  await expect(sourceLine(page, "histogram.cpp:21")).toContainText("load stays");
  await addSource(page);
  await sourceLine(page, "marks[i]").getByRole("button").click();
  await expect(explanation(page)).toContainText(/Why does %\d+ stay/);
  await expect(source(page).locator(".same-source-line", { hasText: "store i8" })).toBeVisible();
  await word(page, "= load i8", "load").click();
  await expect(sourceLine(page, "samples[i]")).toHaveAttribute("aria-current", "true");
  await expect(page.getByRole("list", { name: "Inlining chain" }).getByRole("listitem")).toHaveText([
    /from.*return first\[at\]/,
    /inlined at.*samples\[i\]/,
  ]);
});

test("a draft holds the source, and a link only if it is ticked", async ({ page, browser }) => {
  await start(page, "Value numbers", CODE);
  await addSource(page);
  expect(await shared(page)).not.toContain("source.histogram");
  await page.reload();
  await expect(sourceLine(page, "marks[i]")).toBeVisible();
  await button(page, "Share").click();
  await page.getByRole("checkbox", { name: "Include the source" }).check();
  await expect(page.getByRole("list", { name: "Contents" })).toContainText("The source file histogram.cpp");
  const fresh = await browser.newPage();
  await visit(fresh, await page.getByRole("textbox", { name: "Link" }).inputValue());
  await expect(sourceLine(fresh, "marks[i]")).toBeVisible();
  await press(fresh, "Remove histogram.cpp");
  await expect(sourceLine(fresh, "histogram.cpp:21")).toBeVisible();
  await fresh.close();
});

test("a comment has the source line, the cause, and a link to the function alone", async ({ page }) => {
  await start(page, "Value numbers", CODE);
  await addSource(page);
  await sourceLine(page, "marks[i]").getByRole("button").click();
  await button(page, "Comment").click();
  const preview = page.getByRole("group", { name: "Preview" });
  await expect(preview).toContainText(
    /histogram.cpp:21:\d+: marks\[i\].*store i8.*stops at.*Open this function/s,
  );
  const link = (await preview.textContent()).match(/\(<(.*)>\)/)[1];
  expect(link).not.toContain("source.histogram");
  expect(
    unpack(link)
      .join()
      .match(/^define/gm),
  ).toHaveLength(1);
});

test("bits stand in columns, so a shift looks like one, also beside a run's values", async ({ page }) => {
  const text =
    "define i64 @f(i8 %x) {\n%low = and i8 %x, 1\n%wide = zext i8 %low to i64\n%high = shl i64 %wide, 8\nret i64 %high\n}";
  await start(page, "Known bits", text);
  const left = async (name: string, bit: number) =>
    (await page.locator(`.annotation [data-key="${name} bit ${bit}"]`).boundingBox()).x;
  expect(await left("%low", 0)).toBeCloseTo(await left("%wide", 0), 0);
  expect(await left("%high", 0)).toBeCloseTo(await left("%low", 0), 0);
  expect(await left("%high", 8)).toBeLessThan(await left("%low", 7));
  await choose(page, "Run");
  await expect(beside(page, text, "%high =").locator(".run-value")).toBeInViewport({ ratio: 0.5 });
  await expect(beside(page, text, "%high =").locator(".bits")).toBeInViewport({ ratio: 1 });
});

test("any tab offers to promote stack slots", async ({ page }) => {
  await start(page, "Predicates", readFileSync("docs/examples/slot.ll", "utf8"));
  await press(page, "Promote");
  await expect(source(page)).toContainText("phi");
  await expect(button(page, "Promote")).toBeHidden();
});

test("every block of a large switch is reached, by search and by keyboard, and Fit fits", async ({
  page,
}) => {
  const cases = Array.from({ length: 90 }, (_, n) => n);
  const table = cases.map((n) => ` i8 ${n}, label %a${n}`).join("");
  const arm = (n: number) =>
    `a${n}:\n  br i1 %c, label %b${n}, label %c${n}\nb${n}:\n  br label %c${n}\nc${n}:\n  br label %next\n`;
  await start(
    page,
    "Known bits",
    `define void @f(i8 %x, i1 %c) {\nentry:\n  br label %next\nnext:\n  switch i8 %x, label %end [${table} ]\n${cases.map(arm).join("")}end:\n  ret void\n}\n`,
  );
  const nodes = pane(page, "Graph").locator(".node");
  const node = (name: string) => nodes.and(page.locator(`[data-key="%${name}"]`));
  await expect(nodes).toHaveCount(273);
  await button(page, "Find a block").click();
  await typeInFilter(page, "b77");
  await page.keyboard.press("Enter");
  await expect(node("b77")).toBeInViewport();
  await expect(node("b77")).toContainText("br label %c77");
  await node("c3").focus();
  await page.keyboard.press("Tab");
  await expect(node("a4")).toBeInViewport({ ratio: 0.9 });
  await press(page, "Fit");
  for (const name of ["entry", "a0", "c89", "end"]) await expect(node(name)).toBeInViewport({ ratio: 0.9 });
  await expect(node("b77")).toHaveText("b77");
});

test("a pinch zooms the graph", async ({ page, context }) => {
  await visit(page);
  await paste(page, "ret void");
  const node = pane(page, "Graph").locator(".node");
  const { x, y, width } = await node.boundingBox();
  const browser = await context.newCDPSession(page);
  const fingers = (apart: number) => [
    { x: x - apart, y },
    { x: x + apart, y },
  ];
  await browser.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: fingers(20) });
  await browser.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: fingers(40) });
  await browser.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await expect.poll(async () => (await node.boundingBox()).width / width).toBeCloseTo(2, 1);
});
