import { defineConfig } from "@playwright/test";
import tests from "../../playwright.config";

export default defineConfig(tests, {
  testDir: ".",
  testMatch: "page.ts",
  globalSetup: "../browser/support/setup.ts",
  outputDir: "../../test-results",
  reporter: "line",
  timeout: 0,
  expect: { timeout: 120_000 },
});
