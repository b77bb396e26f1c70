import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import AxeBuilder from "@axe-core/playwright";
import { expect, type Page } from "@playwright/test";
import { test } from "./support/copy";
import { annotations, button, openLesson, replaceText, shared, source, visit } from "./support/session";

const panel = (page: Page) => page.getByRole("region", { name: "Lesson" });
const answer = (page: Page) => page.getByRole("group", { name: "Answer" });

/** The example in the manual, so that it cannot go stale. */
const OWN_LESSON = readFileSync("docs/lessons.md", "utf8").match(/````markdown\n(.*?)````/s)[1];

async function openOwn(page: Page, markdown: string) {
  await button(page, "Lessons").click();
  const file = { name: "own.md", mimeType: "text/markdown", buffer: Buffer.from(markdown) };
  await page.getByLabel("Open your own lesson").setInputFiles(file);
}

for (const file of readdirSync("web/lessons").filter((name) => name !== "index.md")) {
  test(`${file} can be walked to its end, and agrees with the analyses`, async ({ page }) => {
    const [head, ...stages] = readFileSync(`web/lessons/${file}`, "utf8").split(/^## /m);
    await visit(page);
    await openLesson(page, head.match(/^# (.*)/)[1]);
    for (const [index, stage] of stages.entries()) {
      if (index > 0) await button(page, "Next stage").click();
      await expect(panel(page)).toContainText(`${index + 1} of ${stages.length}`);
      if (!stage.includes("```reveal")) continue;
      await expect(answer(page)).toBeHidden();
      await button(page, "Reveal").click();
      await expect(answer(page).getByRole("definition")).toHaveCount(stage.match(/^answer:/gm)?.length ?? 0);
      await expect(answer(page)).not.toContainText(/Analysing|no annotation|written for another/);
    }
    await expect(button(page, "Next stage")).toBeHidden();
    await expect(page.getByText("This lesson has mistakes")).toBeHidden();
  });
}

test("the lesson on order shows the three values that break the law", async ({ page }) => {
  await visit(page, "./#lesson=predicates-order");
  await button(page, "Reveal").click();
  await expect(page.getByRole("region", { name: "Explanation" })).toContainText(
    /law is broken.*%a and %b are unordered/,
  );
});

test("the answer is hidden until the reader has predicted, and follows their edits", async ({ page }) => {
  await visit(page);
  await openOwn(page, OWN_LESSON);
  await expect(source(page)).toContainText("shl i8 %x, 2");
  await expect(annotations(page)).not.toContainText("00");
  await page.getByRole("textbox", { name: "Your prediction" }).fill("the lowest two");
  await page.keyboard.press("Enter");
  await expect(answer(page)).toContainText("You predicted: the lowest two");
  await expect(answer(page).getByRole("definition")).toContainText(/\?\s*\?\?00/);
  await expect(answer(page)).toBeFocused();

  await replaceText(page, "define i8 @f(i8 %x) {\n  %y = lshr i8 %x, 2\n  ret i8 %y\n}\n");
  await expect(answer(page).getByRole("definition")).toContainText("00??");
  await expect(answer(page)).toContainText("written for another");
  await page.reload();
  await expect(answer(page).getByRole("definition")).toContainText("00??");
});

test("one's own lesson travels in a link, and its markup stays text", async ({ page, browser, baseURL }) => {
  const markup = `<img src="loaded.png" onerror="document.title='ran'"> ![picture](loaded.png) [click](javascript:0)`;
  await visit(page);
  await openOwn(page, OWN_LESSON.replace("Nothing is known", `${markup}\n\nNothing is known`));
  await expect(panel(page)).toContainText("Shifts");

  const fresh = await browser.newPage();
  const requests: string[] = [];
  fresh.on("request", (request) => requests.push(request.url()));
  await visit(fresh, await shared(page));
  await expect(panel(fresh)).toContainText(
    `<img src="loaded.png" onerror="document.title='ran'"> picture click`,
  );
  await expect(panel(fresh).locator("img, a")).toHaveCount(0);
  expect(requests).not.toContain(`${baseURL}loaded.png`);
  await fresh.close();
});

test("a mistake in a lesson is reported with its line", async ({ page }) => {
  await visit(page);
  await openOwn(page, OWN_LESSON.replace("answer: %y", "answer: %z"));
  await expect(
    page.getByRole("alert").filter({ hasText: /line 21: no line .* starts with `%z`/ }),
  ).toBeVisible();
});

test("a misspelt switch in a lesson is reported", async ({ page }) => {
  await visit(page);
  await openOwn(page, OWN_LESSON.replace("step: 0", "deepness: 3"));
  await expect(page.getByRole("alert").filter({ hasText: "there is no switch `deepness`" })).toBeVisible();
});

test("a value that a lesson's code lacks is reported with its line", async ({ page }) => {
  await visit(page);
  await openOwn(page, OWN_LESSON.replace("select: %y", "select: %z"));
  await expect(page.getByRole("alert").filter({ hasText: "line 20: @f has no `%z`" })).toBeVisible();
});

test("a host adds a lesson without building anything", async ({ page, site }) => {
  writeFileSync(`${site.folder}/lessons/shifts.md`, OWN_LESSON);
  writeFileSync(`${site.folder}/lessons/index.md`, "## Week 3\n- [Shifts](shifts.md)\n");
  await visit(page, site.url);
  await openLesson(page, "Shifts");
  expect(await shared(page)).toBe(`${site.url}#v=1&lesson=shifts`);
});

for (const colorScheme of ["light", "dark"] as const) {
  test(`axe finds nothing in a lesson or the dialogs, in the ${colorScheme} theme`, async ({ page }) => {
    const violations = async () => (await new AxeBuilder({ page }).analyze()).violations;
    await page.emulateMedia({ colorScheme });
    await visit(page, "./#lesson=reading-ssa");
    expect(await violations()).toEqual([]);
    await button(page, "Reveal").click();
    await source(page).pressSequentially("; a draft\n");
    for (const dialog of ["Lessons", "Drafts", "Share"]) {
      await button(page, dialog).click();
      expect(await violations()).toEqual([]);
      await page.keyboard.press("Escape");
    }
    expect(await violations()).toEqual([]);
  });
}
