import { readFileSync } from "node:fs";
import { expect, type Page } from "@playwright/test";
import { button, replaceText, source, visit } from "./session";

export { annotations, button, replaceText, source, visit } from "./session";

export const TABS = ["Names", "Loops", "Known bits", "Predicates", "Branches", "Value numbers", "Flow"];

export const example = (file: string) => readFileSync(`web/examples/${file}`, "utf8");
export const explanation = (page: Page) => page.getByRole("region", { name: "Explanation" });
export const sentence = (page: Page) => page.getByRole("status", { name: "Step" });
export const pane = (page: Page, name: string) => page.getByRole("tabpanel", { name, exact: true });

/** Waits until the worker has answered all that the page wants of it. */
export const settled = (page: Page) => expect(page.locator("[data-idle]")).toBeAttached();

export async function choose(page: Page, tab: string) {
  await page.getByRole("tab", { name: tab, exact: true }).click();
  await settled(page);
}

export async function paste(page: Page, text: string) {
  await replaceText(page, text);
  await settled(page);
}

export async function start(page: Page, tab: string, text: string) {
  await visit(page);
  await paste(page, text);
  await choose(page, tab);
}

export async function press(page: Page, name: string, times = 1) {
  for (let time = 0; time < times; time++) await button(page, name).click();
  await settled(page);
}

/** The annotation beside the first line of `text` that has `part`. */
export function beside(page: Page, text: string, part: string) {
  return page.locator(
    `.annotation[data-line="${text.split("\n").findIndex((line) => line.includes(part))}"]`,
  );
}

/** A name or an opcode, in the first line of the editor that has `part`. */
export function word(page: Page, part: string, name: string) {
  return source(page).locator(".cm-line", { hasText: part }).getByText(name, { exact: true }).first();
}

/** A dialog opens a moment after its button is pressed, so keys sent at once would miss its filter. */
export async function typeInFilter(page: Page, text: string) {
  await expect(page.getByRole("dialog").getByPlaceholder("Filter")).toBeFocused();
  await page.keyboard.type(text);
}
