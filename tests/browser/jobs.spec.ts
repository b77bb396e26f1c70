import { readdirSync, renameSync } from "node:fs";
import { expect } from "@playwright/test";
import { test } from "./support/copy";
import {
  annotations,
  button,
  choose,
  explanation,
  paste,
  press,
  sentence,
  settled,
  source,
  visit,
} from "./support/page";
import { functionNamed, pack } from "./support/session";

const PASSES = 40;

/** Every other pass changes the first constant. */
function dump() {
  const body = Array.from({ length: 600 }, (_, at) => `  %v${at + 1} = add i8 %v${at}, 1\n`).join("");
  const copy = (pass: number) =>
    `; *** IR Dump After Pass${pass} on f ***\ndefine i8 @f(i8 %x) {\n  %v0 = and i8 %x, ${15 + (pass >> 1)}\n${body}  ret i8 %v600\n}\n`;
  return Array.from({ length: PASSES + 1 }, (_, pass) => copy(pass)).join("");
}

/** Makes jobs endless, however fast the machine: any worker but the first gets its texts and two requests. */
function stallJobs() {
  const post = Worker.prototype.postMessage;
  const counts = new Map();
  Worker.prototype.postMessage = function (message) {
    counts.set(this, (counts.get(this) ?? 0) + 1);
    const [first] = counts.keys();
    if (this === first || counts.get(this) <= 4 || window.isReleased) post.call(this, message);
  };
}

test("one can step and type while a job runs, and Cancel keeps every result", async ({ page }) => {
  await page.addInitScript(stallJobs);
  await visit(page);
  await paste(page, dump());
  const progress = page.getByRole("progressbar", { name: "Counting changes" });
  await page.getByRole("tab", { name: "Diff" }).click();
  await expect(progress).toHaveAttribute("max", `${PASSES}`);

  await page.getByRole("tab", { name: "Known bits" }).click();
  await button(page, "First step").click();
  await button(page, "Next step").click();
  await expect(sentence(page)).toContainText("%x");
  await page.getByRole("slider").press("End");
  await source(page).locator(".cm-line", { hasText: "and i8 %x, 15" }).first().click();
  await page.keyboard.press("End");
  await page.keyboard.press("Backspace");
  await expect(annotations(page)).toContainText(/0000\s*000\?/);
  await expect(progress).toBeVisible();

  await page.getByRole("tab", { name: "Diff" }).click();
  const passes = page.getByRole("list", { name: "Passes" }).getByRole("button");
  await expect(passes.first()).toContainText("−1 +1");
  await press(page, "Cancel");
  await expect(page.getByRole("alert")).toContainText("The comparison was cancelled");
  await expect(passes.first()).toContainText("−1 +1");
  await expect(passes.last()).toContainText("not counted");
  await passes.last().click();
  await expect(page.getByRole("group", { name: "Changes" }).getByRole("insertion")).toContainText("35");
  await choose(page, "Known bits");
  await expect(annotations(page)).toContainText(/0000\s*000\?/);

  await choose(page, "Diff");
  await page.evaluate(() => Object.assign(window, { isReleased: true }) && undefined);
  await press(page, "Try again");
  await expect(passes.last()).toContainText("−1 +1");
});

test("if the second worker cannot start, only the search is missing, and can be tried again", async ({
  page,
  site,
}) => {
  await visit(page, `${site.url}#v=1&select=%25high&code=${pack(functionNamed("f"))}`);
  await settled(page);
  const loader = `${site.folder}/${readdirSync(site.folder).find((name) => name.startsWith("assets-"))}/worker_loader.js`;
  renameSync(loader, `${loader}.away`);
  await page.evaluate(
    (hash) => location.assign(hash),
    `#v=1&select=%25high%20bit%202&code=${pack(functionNamed("f"))}`,
  );
  await expect(page.getByRole("alert")).toContainText(/The search stopped.*could not be loaded/);
  await expect(explanation(page)).toContainText("Why bit 2 of %high is unknown");
  renameSync(`${loader}.away`, loader);
  await press(page, "Try again");
  await expect(explanation(page)).toContainText("The bit really varies");
});
