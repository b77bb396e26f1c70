// Errors are shown where they are, state stays with its subject, and no control is dead.

import { expect, type Page, test } from "@playwright/test";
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
  settled,
  source,
  start,
  typeInFilter,
  visit,
  word,
} from "./support/page";
import { functionNamed, pack } from "./support/session";

const problems = (page: Page, name = "Problems") => page.getByRole("list", { name, exact: true });
const selection = (page: Page) => page.getByRole("group", { name: "Selection" });
const slider = (page: Page) => page.getByRole("slider", { name: "Steps taken" });
const after = (page: Page) => page.getByRole("textbox", { name: "After" });
const picker = (page: Page) => page.getByRole("button", { name: /^Function/ });

async function pick(page: Page, name: string) {
  await picker(page).click();
  await typeInFilter(page, name);
  await page.keyboard.press("Enter");
  await settled(page);
}

test("a missing quote in a global is located and marked", async ({ page }) => {
  await start(page, "Names", `@name = constant [2 x i8] c"a\\00\n${functionNamed("f")}`);
  await expect(problems(page)).toContainText(/error\s*1:\d+/);
  await expect(source(page).locator(".cm-lintRange-error").first()).toBeVisible();
});

test("a broken function is listed from another, and shows none of that one's results", async ({ page }) => {
  await start(page, "Known bits", functionNamed("good") + functionNamed("bad").replace("shl", "shove"));
  await expect(problems(page)).toContainText(/8:11.*@bad/);
  await expect(source(page).locator(".cm-lintRange-error")).toHaveText("shove");
  await expect(annotations(page)).toContainText("0000????");
  await pick(page, "bad");
  await expect(explanation(page)).toContainText("@bad has errors");
  await expect(pane(page, "Graph")).toBeEmpty();
  await expect(annotations(page)).toHaveText("");
  await pick(page, "good");
  await expect(annotations(page)).toContainText("0000????");
  await expect(pane(page, "Graph")).toContainText("ret i8 %high");
});

test("an error in the second text of a diff is located and marked", async ({ page }) => {
  await start(page, "Diff", functionNamed("f"));
  await after(page).fill(functionNamed("f").replace("shl", "shove"));
  await expect(after(page).locator(".cm-lintRange-error")).toHaveText("shove");
  await problems(page, "Problems after the change").getByRole("button", { name: "3:11" }).click();
  await page.keyboard.type("shl");
  await expect(problems(page, "Problems after the change")).toBeHidden();
});

test("a setting out of range is an error, and not the default", async ({ page }) => {
  await visit(
    page,
    `./#v=1&code=${pack(functionNamed("f"))}&tab=known-bits&switch.mode=llvm&switch.depth=50`,
  );
  const errors = problems(page, "Settings that cannot be used");
  await expect(errors).toContainText("depth cannot be 50");
  await expect(annotations(page)).toHaveText("");
  await press(page, "Reset");
  await expect(errors).toBeHidden();
  await expect(annotations(page)).toContainText("?");
});

test("the selection follows its value through a rewrite, and back through Undo", async ({ page }) => {
  const lines = [
    "%2 = add i8 %0, 1",
    "%3 = add i8 %0, 1",
    "%4 = mul i8 %2, %3",
    "%5 = shl i8 %4, 1",
    "ret i8 %5",
  ];
  await start(page, "Value numbers", `define i8 @f(i8 %0) {\n  ${lines.join("\n  ")}\n}\n`);
  await word(page, "= mul", "%4").click();
  await choose(page, "Rewrite");
  await press(page, "Apply to the text");
  await expect(source(page)).toContainText("%3 = mul");
  await expect(selection(page)).toContainText(/^%3\s*line 3/);
  await press(page, "Undo");
  await expect(source(page)).toContainText("%4 = mul");
  await expect(selection(page)).toContainText(/^%4\s*line 4/);
  await expect(button(page, "Undo")).toBeHidden();
});

test("a function's inputs wait while another shows, and end with the text", async ({ page }) => {
  await start(page, "Known bits", functionNamed("f") + functionNamed("g"));
  await choose(page, "Run");
  const input = page.getByRole("group", { name: "Inputs" }).getByRole("textbox");
  const clickIn = async (name: string) => {
    await word(page, name, "%x").click();
    await expect(picker(page)).toContainText(name);
  };
  await input.fill("7");
  await clickIn("@g");
  await expect(input).toHaveValue("");
  await clickIn("@f");
  await expect(input).toHaveValue("7");
  await clickIn("@g");
  await paste(page, functionNamed("h") + functionNamed("f"));
  await clickIn("@f");
  await expect(input).toHaveValue("");
});

test("the graph's viewport and the chosen pair end with their text", async ({ page }) => {
  await start(page, "Names", functionNamed("f"));
  const camera = page.locator(".drawing svg > g");
  const fitted = await camera.getAttribute("transform");
  await press(page, "Zoom in", 2);
  await expect(camera).not.toHaveAttribute("transform", fitted);
  await paste(page, functionNamed("f").replace("15", "7"));
  await expect(camera).toHaveAttribute("transform", fitted);

  await choose(page, "Diff");
  await paste(page, example("passes.txt"));
  const title = page.locator(".changes h2");
  const first = await title.textContent();
  await page.getByRole("list", { name: "Passes" }).getByRole("button").last().click();
  await expect(title).not.toHaveText(first);
  await paste(page, `${example("passes.txt")}\n`);
  await expect(title).toHaveText(first);
});

test("the keys step after a click on a tab, a mode or a graph", async ({ page }) => {
  await visit(page);
  await choose(page, "Graph");
  for (const control of [
    page.getByRole("tab", { name: "Names" }),
    page.getByText("LLVM 22", { exact: true }),
    pane(page, "Graph").locator(".drawing svg"),
  ]) {
    await control.click({ position: { x: 5, y: 5 } });
    for (const key of ["Home", "ArrowRight", "ArrowRight"]) await page.keyboard.press(key);
    await expect(slider(page)).toHaveValue("2");
    await page.keyboard.press("End");
  }
  await expect(page.getByRole("tab", { name: "Names" })).toHaveAttribute("aria-selected", "true");
  await expect(page.getByRole("radio", { name: "LLVM 22" })).toBeChecked();

  // Reached by keyboard, the tabs keep their own arrows.
  await page.getByRole("radio", { name: "LLVM 22" }).press("Shift+Tab");
  await page.keyboard.press("ArrowRight");
  await expect(page.getByRole("tab", { name: "Loops" })).toHaveAttribute("aria-selected", "true");
});

test("Esc in the editor closes the search, and then clears the selection", async ({ page }) => {
  await start(page, "Names", functionNamed("f"));
  await word(page, "= and", "%low").click();
  await page.keyboard.press("ControlOrMeta+f");
  await page.keyboard.press("Escape");
  await expect(page.locator(".cm-search")).toBeHidden();
  await expect(selection(page)).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(selection(page)).toBeHidden();
});

test("Versus is offered only where two values are compared", async ({ page }) => {
  await start(page, "Names", functionNamed("f"));
  await word(page, "= and", "%low").click();
  const offered = { Names: 1, Loops: 0, "Known bits": 0, Predicates: 0, "Value numbers": 1 };
  for (const [tab, count] of Object.entries(offered)) {
    await choose(page, tab);
    await expect(selection(page).getByRole("textbox", { name: "Versus" }), tab).toHaveCount(count);
  }
});

test("Enter in the function filter takes an exact match first", async ({ page }) => {
  await start(page, "Names", ["main", "sum_all", "Sum", "sum"].map(functionNamed).join(""));
  await pick(page, "sum");
  await expect(picker(page)).toContainText("@sum4/4");
});

test("the Diff tab exports its diff", async ({ page }) => {
  await start(page, "Diff", functionNamed("f"));
  await after(page).fill(functionNamed("f").replace("15", "7"));
  await press(page, "Export");
  await expect(page.getByRole("group", { name: "Preview" })).toContainText(/```diff.*-.*15.*\+.*7/s);
});

// crates/stress/tests/steps.rs holds the contents of every step against one another.
test("at every step of every example, the sentence, the log and the editor are at that step", async ({
  page,
}) => {
  test.slow();
  await visit(page);
  await press(page, "Examples");
  const titles = await page.getByRole("dialog").getByRole("listitem").allTextContents();
  await page.keyboard.press("Escape");
  for (const title of titles.filter((title) => !title.includes("Diff"))) {
    await press(page, "Examples");
    await press(page, title);
    await choose(page, "State");
    const count = Number(await slider(page).getAttribute("max")) - 1;
    const look = () =>
      page.evaluate(() =>
        [
          ".sentence",
          ".log li:last-child .indented",
          ".state",
          ".step-current",
          "[aria-label=Annotations]",
        ].map((part) => document.querySelector(part)?.textContent),
      );
    const take = async (name: string, taken: number) => {
      await button(page, name).dispatchEvent("click");
      await expect(page.locator(".step-count")).toHaveText(`${taken} / ${count}`);
      await settled(page);
    };
    expect(count, title).toBeGreaterThan(0);
    await take("First step", 0);
    const seen = [await look()];
    for (let taken = 1; taken <= count; taken++) {
      await take("Next step", taken);
      seen.push(await look());
      expect(seen[taken][0], title).toBe(seen[taken][1]);
    }
    for (let taken = count - 1; taken >= 0; taken--) {
      await take("Previous step", taken);
      await expect.poll(look, `${title}, back at ${taken}`).toEqual(seen[taken]);
    }
  }
});

test("a text that names no target gets one by a click, and a new text drops it", async ({ page }) => {
  const offset =
    "%at = getelementptr { i8, i64 }, ptr null, i32 0, i32 1\n%n = ptrtoint ptr %at to i8\nret i8 %n\n";
  await start(page, "Known bits", offset);
  const [menu, bits] = [page.getByRole("combobox", { name: "Target" }), beside(page, offset, "%n =")];
  await expect(bits).toContainText("?");
  await menu.selectOption("x86, 32 bits");
  await expect(bits).toContainText("00000100");
  await paste(page, functionNamed("plain"));
  await expect(menu).toBeHidden();
});
