import { expect, test } from "@playwright/test";

test("the page starts under a sub-path, and asks no other origin for anything", async ({ page, baseURL }) => {
  const problems: string[] = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page.on("request", (request) => request.url().startsWith(`${baseURL}`) || problems.push(request.url()));
  const worker = page.waitForEvent("worker");
  await page.goto("./");
  await expect(page.getByRole("group", { name: "Annotations" })).not.toBeEmpty();
  expect((await worker).url()).toMatch(/assets-[0-9a-f]{16}\/worker_loader\.js$/);
  expect(problems).toEqual([]);
});
