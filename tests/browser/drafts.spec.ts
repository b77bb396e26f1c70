import { expect, test } from "@playwright/test";
import { button, functionNamed, openLesson, replaceText, shared, source, visit } from "./support/session";

test("a draft survives an immediate reload, and a new visit", async ({ page, context }) => {
  await visit(page);
  await replaceText(page, functionNamed("mine"));
  await page.reload();
  await expect(source(page)).toContainText("@mine");
  await page.close();
  const later = await context.newPage();
  await visit(later);
  await expect(source(later)).toContainText("@mine");
});

test("a draft of 13 MB survives a reload", async ({ page }) => {
  await visit(page);
  await replaceText(page, `${functionNamed("large")}${`; ${"x".repeat(97)}\n`.repeat(130_000)}; the end`);
  await button(page, "Drafts").click();
  await expect(page.getByRole("dialog")).toContainText("13001 KB");
  await page.reload();
  await expect(source(page)).toContainText("@large");
  await source(page).press("ControlOrMeta+End");
  await expect(source(page)).toContainText("; the end");
});

test("two tabs keep their own drafts", async ({ page, context }) => {
  await visit(page);
  await replaceText(page, functionNamed("first"));
  await page.reload();
  await expect(source(page)).toContainText("@first");
  const other = await context.newPage();
  await visit(other);
  await expect(source(other)).toContainText("@first");
  await replaceText(other, functionNamed("second"));
  await other.reload();
  await expect(source(other)).toContainText("@second");
  await page.reload();
  await expect(source(page)).toContainText("@first");

  await button(page, "Drafts").click();
  await page.getByRole("button", { name: /^(?!Delete).*@second/ }).click();
  await expect(source(page)).toContainText("@second");
});

test("opening and editing a link or a lesson leaves the draft alone", async ({ page }) => {
  await visit(page);
  await replaceText(page, functionNamed("linked"));
  const link = await shared(page);
  await replaceText(page, functionNamed("mine"));

  await page.goto(link);
  await expect(source(page)).toContainText("@linked");
  await replaceText(page, functionNamed("edited"));
  await page.reload();
  await expect(source(page)).toContainText("@edited");
  await openLesson(page, "Reading SSA and MIR");
  await replaceText(page, functionNamed("tried"));

  await page.goto("about:blank");
  await visit(page);
  await expect(source(page)).toContainText("@mine");
});

test("Back and Forward move between tabs, lessons and the draft", async ({ page }) => {
  const tab = (name: string) => page.getByRole("tab", { name });
  const lesson = page.getByRole("region", { name: "Lesson" });
  await visit(page);
  await replaceText(page, functionNamed("mine"));
  await tab("Value numbers").click();
  await tab("Names").click();
  await openLesson(page, "Reading SSA and MIR");
  await button(page, "Next stage").click();
  await expect(lesson).toContainText("2 of");

  await page.goBack();
  await expect(lesson).toContainText("1 of");
  await page.goBack();
  await expect(lesson).toBeHidden();
  await expect(source(page)).toContainText("@mine");
  await expect(tab("Names")).toHaveAttribute("aria-selected", "true");
  await page.goBack();
  await expect(tab("Value numbers")).toHaveAttribute("aria-selected", "true");
  await page.goForward();
  await page.goForward();
  await expect(lesson).toContainText("1 of");
  await button(page, "Close the lesson").click();
  await expect(source(page)).toContainText("@mine");
});

test("blocked storage gives a notice, and the page works", async ({ page }) => {
  await page.addInitScript(() => {
    for (const store of ["indexedDB", "localStorage"]) {
      Object.defineProperty(window, store, {
        get() {
          throw new DOMException("blocked", "SecurityError");
        },
      });
    }
  });
  await visit(page);
  await expect(page.getByRole("alert").filter({ hasText: "will not survive a reload" })).toBeVisible();
  await replaceText(page, functionNamed("mine"));
  await openLesson(page, "Reading SSA and MIR");
  await page.goBack();
  await expect(source(page)).toContainText("@mine");
});

test("full storage gives a notice, and the text stays", async ({ page, context, baseURL }) => {
  const browser = await context.newCDPSession(page);
  await browser.send("Storage.overrideQuotaForOrigin", {
    origin: new URL(`${baseURL}`).origin,
    quotaSize: 1,
  });
  await visit(page);
  await replaceText(page, functionNamed("mine"));
  await expect(
    page.getByRole("alert").filter({ hasText: /could not be saved|will not survive/ }),
  ).toBeVisible();
  await expect(source(page)).toContainText("@mine");
});
