import { existsSync, readdirSync, renameSync } from "node:fs";
import { expect } from "@playwright/test";
import { test } from "./support/copy";
import { annotations, button, choose, pane, settled, source, visit } from "./support/page";
import { gzippedKilobytes } from "./support/server";

const assets = readdirSync("dist").find((name) => name.startsWith("assets-"));
const [REST, LESSON_READER] = [`${assets}/worker_rest.wasm`, `${assets}/lesson_reader_bg.wasm`];

test.skip(!existsSync(`dist/${REST}`), "A build with --dev, or without wasm-split, is not split.");

test("a first visit shows annotations, steps and the graph within 900 KB", async ({ page, site }) => {
  await visit(page, site.url);
  await settled(page);
  await expect(annotations(page)).not.toBeEmpty();
  await expect(page.getByRole("group", { name: "Stepper" })).toContainText(/[1-9]\d* steps/);
  await expect(pane(page, "Graph")).toContainText("loop header");
  expect([...site.requested]).not.toContain(REST);
  expect(gzippedKilobytes(site.folder, site.requested)).toBeLessThanOrEqual(900);
});

test("if the rest of the worker cannot be fetched, the page says so and can try again", async ({
  page,
  site,
}) => {
  renameSync(`${site.folder}/${REST}`, `${site.folder}/away`);
  await visit(page, site.url);
  await page.getByRole("tab", { name: "Names" }).click();
  await expect(page.getByRole("alert")).toContainText("could not be loaded");
  await expect(source(page)).toContainText("@sum");
  renameSync(`${site.folder}/away`, `${site.folder}/${REST}`);
  await button(page, "Try again").click();
  await choose(page, "Names");
  await expect(annotations(page)).toContainText("%bb0_");
});

test("if the lesson reader cannot be fetched, the menu says so and tries again", async ({ page, site }) => {
  renameSync(`${site.folder}/${LESSON_READER}`, `${site.folder}/away`);
  await visit(page, site.url);
  await button(page, "Lessons").click();
  await expect(page.getByRole("alert")).toContainText("Lessons could not be loaded");
  await page.keyboard.press("Escape");
  renameSync(`${site.folder}/away`, `${site.folder}/${LESSON_READER}`);
  await button(page, "Lessons").click();
  await expect(button(page, "Reading SSA and MIR")).toBeVisible();
});
