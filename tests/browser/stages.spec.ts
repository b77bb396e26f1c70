// Code from after SSA, and dumps of whole compilations.

import { expect, test } from "@playwright/test";
import { beside, button, choose, explanation, press, settled, start, word } from "./support/page";

const SPILLED = `name: f
stack:
  - { id: 0, type: spill-slot, offset: -4, size: 4 }
body: |
  bb.0:
    successors: %bb.1, %bb.2
    liveins: $w0, $w1
    $w8 = UBFMWri $w0, 28, 27
    CBZW $w1, %bb.2
  bb.1:
    $w8 = MOVZWi 32, 0
  bb.2:
    STRWui $w8, $sp, 3 :: (store (s32) into %stack.0)
    BL @g, csr_aarch64_aapcs, implicit-def $lr
    $w0 = LDRWui $sp, 3 :: (load (s32) from %stack.0)
    RET undef $lr, implicit $w0
`;

const TWICE = "%a = mul i8 %x, 3\n  %b = mul i8 %x, 3\n  %r = add i8 %a, %b";
const ONCE = "%a = mul i8 %x, 3\n  %r = add i8 %a, %a";

const dump = (...copies: string[][]) =>
  copies
    .map(
      ([pass, body, name = "f"]) =>
        `; *** IR Dump After ${pass} on ${name} ***\ndefine i8 @${name}(i8 %x) {\n  ${body}\n  ret i8 %r\n}\n`,
    )
    .join("");

test("a bit of a reloaded register is followed back through its spill", async ({ page }) => {
  await start(page, "Known bits", SPILLED);
  await expect(page.getByText("MIR · AArch64 · allocated")).toBeVisible();
  await expect(beside(page, SPILLED, "= LDRWui")).toContainText("0000");
  await word(page, "= LDRWui", "$w0").click();
  await page.getByRole("spinbutton", { name: "Bit" }).fill("2");
  await expect(explanation(page)).toContainText(/\$w0@5.*%stack\.0@3.*\$w8@bb\.2.*\$w8@0/s);

  await explanation(page).getByText("$w8@bb.2").first().click();
  await press(page, "2 definitions");
  await expect(page.getByRole("list", { name: "Definitions" }).getByRole("listitem")).toHaveText([
    /UBFMWri/,
    /MOVZWi/,
  ]);
  await expect(page.getByRole("list", { name: "Uses" }).getByRole("listitem")).toHaveText([/STRWui/]);
});

test("two dumps open at the pass after which they first differ", async ({ page }) => {
  await start(page, "Diff", dump(["SROA", TWICE], ["EarlyCSE", ONCE], ["ADCE", ONCE]));
  await page.getByRole("textbox", { name: "After" }).fill(dump(["SROA", TWICE], ["ADCE", TWICE]));
  await expect(page.getByRole("heading", { name: "@f: After EarlyCSE, only in the first" })).toBeVisible();
  const rows = page.getByRole("list", { name: "Passes" }).getByRole("listitem");
  await expect(rows).toHaveText([/SROA.*unchanged/, /EarlyCSE.*where they part/, /ADCE.*\+2$/]);
});

test("a dump tells which pass removed an instruction, and where two twins part", async ({ page }) => {
  const text = dump(
    ["SROA", TWICE],
    ["Idle", TWICE],
    ["EarlyCSE", ONCE],
    ["SROA", TWICE, "g"],
    ["Idle", ONCE, "g"],
  );
  await start(page, "Known bits", text);
  await word(page, "%b = mul", "%b").first().click();
  await press(page, "Which pass?");
  const rows = page.getByRole("list", { name: "Passes" }).getByRole("listitem");
  await expect(rows).toHaveText([/@f: EarlyCSE.*removed %b = mul/]);

  const ask = async (name: string, value: string) => {
    await page.getByRole("searchbox", { name }).fill(value);
    await page.keyboard.press("Enter");
    await settled(page);
  };
  await ask("Which pass did this?", "udiv");
  await expect(page.getByText("No pass in the dump")).toBeVisible();
  await ask("Versus", "g");
  await expect(page.getByRole("heading", { name: "@f and @g: After Idle" })).toBeVisible();
  await ask("Versus", "missing");
  await expect(page.getByRole("alert")).toContainText("there is no function @missing");
});

test("what a diff leaves out is named, and can be shown", async ({ page }) => {
  const before = "bb.0:\n  $eax = ADD32rr killed $eax, $esi, implicit-def $eflags\n";
  await start(page, "Names", before);
  await choose(page, "Diff");
  await page.getByRole("textbox", { name: "After" }).fill(before.replace("killed ", ""));
  await expect(page.getByText("Left out: kill and dead flags.")).toBeVisible();
  await button(page, "Show…").click();
  await page.getByRole("checkbox", { name: "kill and dead flags" }).check();
  await page.keyboard.press("Escape");
  await expect(page.getByRole("group", { name: "Changes" }).getByRole("deletion")).toHaveText([/killed/]);
});
