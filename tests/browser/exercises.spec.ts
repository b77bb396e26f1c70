// The lessons' exercises, and lessons where teaching happens: on a phone, a projector and a course's page.

import { readdirSync, readFileSync } from "node:fs";
import AxeBuilder from "@axe-core/playwright";
import { expect, test } from "@playwright/test";
import {
  button,
  explanation,
  pane,
  replaceText,
  sentence,
  settled,
  source,
  visit,
  word,
} from "./support/page";

const panel = (page) => page.getByRole("region", { name: "Lesson" });
const question = (page) => page.getByRole("group", { name: "Question" });
const answer = (page) => page.getByRole("group", { name: "Answer" });
const mark = (page) => page.getByRole("status", { name: "Mark" });

const STAGES = readdirSync("web/lessons")
  .filter((file) => file !== "index.md")
  .flatMap((file) => {
    const [, ...stages] = readFileSync(`web/lessons/${file}`, "utf8").split(/^## /m);
    return stages.map((text, at) => ({
      text,
      title: text.split("\n")[0],
      link: `#lesson=${file.slice(0, -3)}&stage=${at + 1}`,
    }));
  });

async function open(page, { link, title }, more = "") {
  await page.evaluate((hash) => Object.assign(location, { hash }) && undefined, link + more);
  await expect(panel(page).getByRole("heading", { level: 2 })).toContainText(title);
  await settled(page);
}

async function predict(page, text) {
  await page.getByRole("textbox", { name: "Your prediction" }).fill(text);
  await page.keyboard.press("Enter");
}

async function write(page, editor, text) {
  await replaceText(page, text, () => editor);
  await settled(page);
}

test("every prediction is marked, wrong and then right", async ({ page }) => {
  await visit(page);
  const asking = STAGES.filter(({ text }) => /^ask:/m.test(text));
  expect(asking.length).toBeGreaterThan(12);
  const corrections = [];
  for (const stage of asking) {
    await open(page, stage);
    await predict(page, "11111111");
    await expect(answer(page), stage.link).toContainText("Not quite");
    corrections.push(
      await answer(page).locator(".lesson-mark .code, .lesson-mark code").first().textContent(),
    );
  }
  for (const [at, stage] of asking.entries()) {
    await open(page, stage);
    await predict(page, corrections[at]);
    await expect(answer(page).locator(".lesson-mark"), stage.link).toHaveText("Right");
  }
});

for (const stage of STAGES.filter(({ text }) => /^(goal|keep):/m.test(text))) {
  test(`the edit of “${stage.title}” is checked for its goal and its meaning`, async ({ page }) => {
    await visit(page);
    await open(page, stage);
    const editor = stage.text.includes("tab: diff")
      ? page.getByRole("textbox", { name: "After" })
      : source(page);
    const solution = stage.text.match(/```llvm\n(.*?)```/s)[1];
    await button(page, "Check").click();
    await expect(mark(page)).toContainText("Not yet");
    await write(page, editor, solution.replace(/ret (i\d) \S+/, "ret $1 0"));
    await button(page, "Check").click();
    await expect(mark(page)).toContainText(/Not yet.*keep its meaning.*refuted/);
    await write(page, editor, solution);
    await expect(mark(page)).toBeEmpty();
    await button(page, "Check").click();
    await expect(mark(page)).toContainText(/Right.*proved/);
  });
}

test("nothing gives the answer away, and a wrong bit has its reason", async ({ page }) => {
  await visit(page, "./#lesson=bits-three-states");
  await word(page, "%flip =", "%flip").click();
  await page.getByRole("tab", { name: "Loops" }).click();
  await page.getByRole("tab", { name: "Known bits" }).click();
  await settled(page);
  await expect(page.getByRole("main")).not.toContainText(/1000\s*\?\?10/);
  await predict(page, "1000 0?10");
  await expect(answer(page)).toContainText("They first differ in bit 3");
  await button(page, "Why?").click();
  await expect(explanation(page)).toContainText(/bit 3/i);
});

for (const [name, width, height, more] of [
  ["a phone", 390, 844, ""],
  ["a projector", 1024, 768, ""],
  ["a laptop", 1280, 720, ""],
  ["an embed", 800, 420, "&embed=1"],
]) {
  test(`on ${name}, each question is in view with its code`, async ({ page }) => {
    await page.setViewportSize({ width, height });
    await visit(page, `./#lesson=reading-ssa${more}`);
    if (name === "a projector") await page.keyboard.press("p");
    for (const stage of STAGES.filter(({ text }) => text.includes("```reveal"))) {
      await open(page, stage, more);
      await expect(question(page).locator("strong").first(), stage.link).toBeInViewport({ ratio: 0.9 });
      const start = stage.text.match(/^(?:ask: \w+|goal:|answer:) (.+?)(?: =>|$)/m)?.[1] ?? "";
      const pattern = new RegExp(`^\\s*${start.replace(/[$.()*+?[\]]/g, "\\$&")}`);
      const lines = source(page).locator(".cm-line", { hasText: pattern });
      const isSeen = (all) =>
        all.some((line) => {
          const { left, top } = line.getBoundingClientRect();
          return line.contains(document.elementFromPoint(left + 30, top + 8));
        });
      await expect.poll(() => lines.evaluateAll(isSeen), stage.link).toBe(true);
    }
  });
}

test("Page Down steps, reveals and goes on, and the keyboard does the rest", async ({ page }) => {
  await visit(page, "./#lesson=bits-three-states");
  await expect(sentence(page)).toContainText("Before the first step");
  await settled(page);
  await page.keyboard.press("PageDown");
  await expect(sentence(page)).toContainText("%");
  await expect(answer(page)).toBeHidden();
  while (await question(page).isVisible()) {
    await page.keyboard.press("PageDown");
    await settled(page);
  }
  await expect(answer(page)).toBeVisible();
  await page.keyboard.press("PageDown");
  await expect(panel(page)).toContainText("2 of 3");

  const field = page.getByRole("textbox", { name: "Your prediction" });
  for (let tabs = 0; tabs < 20 && !(await field.evaluate((it) => it === document.activeElement)); tabs++) {
    await page.keyboard.press("Tab");
  }
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
  await page.keyboard.type("000???00\n");
  await expect(answer(page)).toContainText("Right");
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
});

test("the lattice shows where widening strikes, and a term leads to the glossary", async ({ page }) => {
  await visit(page, "./#lesson=dataflow-lattices&stage=2");
  await button(page, "Reveal").click();
  await expect(pane(page, "State").getByRole("img")).toHaveAccessibleName(/^round 1: 0+\. .*widened: \?+0/);
  await panel(page).getByRole("button", { name: "widening" }).click();
  await expect(page.getByRole("dialog", { name: "widening" })).toContainText("The whole glossary");
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
});

test("following a link to the compact view loads it without an error", async ({ page }) => {
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  await visit(page);
  await page.evaluate(() => location.assign("#lesson=flow-ssa&embed=1"));
  await expect(page.locator(".embedded")).toBeVisible();
  expect(errors).toEqual([]);
});
