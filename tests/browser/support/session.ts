import { expect, type Page } from "@playwright/test";

export const source = (page: Page) => page.getByRole("textbox", { name: "Source" });
export const annotations = (page: Page) => page.getByRole("group", { name: "Annotations" });
export const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });

/** A small function, in which a test can look for its name. */
export const functionNamed = (name: string) =>
  `define i8 @${name}(i8 %x) {\n  %low = and i8 %x, 15\n  %high = shl i8 %low, 2\n  ret i8 %high\n}\n`;

export async function visit(page: Page, address = "./") {
  await page.goto(address);
  await expect(source(page)).toContainText(/\w/);
}

export async function replaceText(page: Page, text: string) {
  await source(page).focus();
  await source(page).evaluate((editor, pasted) => {
    // In one task with the paste, so that the browser cannot move the selection in between.
    const onMac = navigator.platform.startsWith("Mac");
    editor.dispatchEvent(new KeyboardEvent("keydown", { key: "a", ctrlKey: !onMac, metaKey: onMac }));
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", pasted);
    editor.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
  }, text);
}

/** What a field of the Share dialog holds. */
export async function shared(page: Page, field = "Link", scope?: string) {
  await button(page, "Share").click();
  if (scope) await page.getByRole("radio", { name: scope }).check();
  const value = await page.getByRole("textbox", { name: field }).inputValue();
  await page.keyboard.press("Escape");
  return value;
}

export async function openLesson(page: Page, title: string) {
  await button(page, "Lessons").click();
  await button(page, title).click();
  await expect(page.getByRole("region", { name: "Lesson" })).toContainText(title);
}
