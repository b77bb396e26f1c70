// The Branches tab, and the list of what the optimiser left.

import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import {
  beside,
  button,
  choose,
  example,
  explanation,
  pane,
  press,
  settled,
  source,
  start,
} from "./support/page";

const rows = (page) => page.getByRole("list", { name: "Findings" }).getByRole("listitem");

test("rustc's binary search has a finding, whose explanation is the invariant", async ({ page }) => {
  await start(page, "Names", readFileSync("tests/programs/debug/search.ll", "utf8"));
  await choose(page, "Findings");
  const check = rows(page).filter({ hasText: "always holds" });
  await expect(check).toContainText("search.rs:6, loop depth 1");
  await check.getByRole("button").click();
  await expect(page.getByRole("tab", { name: "Branches" })).toHaveAttribute("aria-selected", "true");
  await expect(explanation(page)).toContainText(/%hi\S* <=u? %items\.1 \(an invariant of/);
  await expect(source(page).locator(".dead-code", { hasText: "unreachable" })).toBeVisible();
  await choose(page, "Graph");
  await expect(pane(page, "Graph").locator(".node.is-dead")).toHaveCount(1);
  await expect(pane(page, "Graph").locator(".edge.is-dead:not(.is-near)")).toHaveCount(1);
});

test("a finding in another function is opened, judged, applied and undone", async ({ page }) => {
  const masked =
    "define i8 @masked(i4 %x) {\n  %wide = zext i4 %x to i8\n  %r = and i8 %wide, 15\n  ret i8 %r\n}\n";
  await start(page, "Loops", masked + example("search.ll"));
  await choose(page, "Findings");
  await expect(rows(page).first()).toContainText("loop depth 1");
  await press(page, "mask 1");
  await expect(rows(page)).toHaveText([/%r is %wide/]);
  await rows(page).getByRole("button").click();
  await expect(page.getByRole("tab", { name: "Known bits" })).toHaveAttribute("aria-selected", "true");
  await expect(rows(page)).toContainText("proved");
  await rows(page).getByRole("button", { name: "Apply" }).click();
  await expect(source(page)).toContainText("ret i8 %wide");
  await expect(page.getByRole("group", { name: "Applied rewrite" })).toContainText("proved");
  await press(page, "Undo");
  await expect(button(page, "mask 1")).toBeVisible();
});

test("an open check is settled by the assume that the page offers", async ({ page }) => {
  const text = example("search.ll")
    .replace("[ %len, %entry ]", "[ %count, %entry ]")
    .replace("i8 %key)", "i8 %key, i64 noundef %count)");
  await start(page, "Branches", text);
  await expect(beside(page, text, "%ok =")).toHaveText("open");
  await source(page).locator(".cm-line", { hasText: "%ok =" }).getByText("%ok", { exact: true }).click();
  await expect(explanation(page)).toContainText("The missing fact");
  await explanation(page).getByRole("button", { name: "Apply" }).click();
  await settled(page);
  await expect(explanation(page)).toContainText("%ok always holds");
});
