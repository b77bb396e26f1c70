import { cpSync } from "node:fs";
import { test as base } from "@playwright/test";
import { serve } from "./server";

/** Gives a test a hosted copy of the site, which it may change or take off the network. */
export const test = base.extend<{ site: { folder: string } & Awaited<ReturnType<typeof serve>> }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  site: async ({}, use, testInfo) => {
    const folder = testInfo.outputPath("site");
    cpSync("dist", folder, { recursive: true });
    const server = await serve(folder);
    await use({ folder, ...server });
    server.close();
  },
});
