import { expect, test } from "./portal";

test("a wrong setting is shown at its field, and Submit goes there", async ({ portal, page }) => {
  await portal.open("transformations/new");
  await portal.write("SELECT 1 AS n");
  await portal.field("Name").fill("settings");
  await portal.field("Runs").selectOption("At set times");
  for (const [label, wrong, right] of [
    ["Cron", "61 * * * *", "0 6 * * *"],
    ["Time zone", "Europe/Atlantis", "UTC"],
  ] as const) {
    await portal.field(label).fill(wrong);
    await expect(portal.field(label)).toHaveAttribute("aria-invalid", "true");
    await expect(page.getByRole("alert")).toHaveCount(1);
    await portal.field(label).fill(right);
  }

  await portal.field("Add a check").selectOption("Condition on each row");
  await portal.field("Condition").fill("amount > 0");
  await portal.press("Submit");
  const objection = page.getByRole("group", { name: "Condition on each row" }).getByRole("alert");
  await expect(objection).toContainText("amount");
  await expect(objection).toBeInViewport();
  await expect(portal.field("Condition")).toBeFocused();
});

test("an exported file can be pasted back", async ({ portal, page }) => {
  await portal.open("transformations/trusted.orders");
  const file = await portal.download("Export");
  await portal.open("transformations/new");
  await portal.sees("New transformation");
  await portal.write(file);
  await expect(page.getByRole("button", { name: "Remove year(placed_at)" })).toBeVisible();
  await expect(portal.editor).not.toContainText("lakelet");
  await expect(portal.field("Mode")).toHaveValue("merge");
});

test("the lake filters the runs, by a raw table too", async ({ portal, page }) => {
  await page.route(/api\/runs\?/, (route) =>
    route.continue({ url: route.request().url().replace("limit=50", "limit=1") }),
  );
  await portal.open("runs");
  await page.getByRole("searchbox").fill("raw_shop.products");
  await expect(portal.rows("Runs")).toHaveText([/raw_shop/]);
});

test("a search of runs that stopped short does not say that none matches", async ({ portal, page }) => {
  await page.route(/api\/runs\?/, (route) => route.fulfill({ json: { runs: [], next: "20260101-000000" } }));
  await portal.open("runs");
  await expect(page.getByText("Older runs have not been searched yet")).toBeVisible();
  await expect(page.getByRole("button", { name: "Next" })).toBeEnabled();
});

test("Next keeps its place and leads to rows, and a lone NULL is no blank line", async ({ portal, page }) => {
  await portal.open("query");
  await portal.write("SELECT nullif(n, 2) AS n FROM UNNEST(sequence(1, 200)) t (n) ORDER BY t.n");
  await portal.press("Run");
  await expect(portal.rows("Rows")).toHaveCount(100);
  const next = page.getByRole("button", { name: "Next" });
  await next.scrollIntoViewIfNeeded();
  const place = await page.evaluate(() => scrollY);
  expect(place).toBeGreaterThan(0);

  await next.click();
  await expect(portal.rows("Rows").first()).toHaveText("101");
  expect(await page.evaluate(() => scrollY)).toBe(place);
  await expect(next).toBeDisabled();
  const lines = (await portal.download("Download CSV")).trim().split("\r\n");
  expect(lines[2]).toBe('""');
});
