import { expect, test } from "./portal";

test("a draft outlives its transformation, and replaces the kept table only when told to", async ({ portal, page }) => {
  await portal.build("refined.kept", "SELECT 1 AS old");
  await portal.open("transformations/new");
  await portal.field("Schema").fill("refined");
  await portal.field("Name").fill("kept");
  await expect(portal.field("Name")).toHaveAccessibleDescription(/is taken by a transformation/);

  await portal.open("transformations/refined.kept/edit");
  await portal.sees("SELECT 1 AS old");
  await portal.write("SELECT 2 AS new");
  await portal.remove("refined.kept");
  await portal.press("Save");
  await portal.sees("This transformation has been removed");
  await portal.open("transformations");
  await page.locator("a[href$='/edit']").click();
  await expect(portal.editor).toHaveText("SELECT 2 AS new");

  await portal.press("Keep it as a new one");
  await expect(portal.field("Name")).toHaveAccessibleDescription(/a table that was kept/);
  await portal.sees("but the name is taken");
  await portal.picture("taken");
  await portal.press("Submit");
  await expect(portal.dialog).toContainText("has 1 row");
  expect((await portal.call("GET", "tables/refined.kept")).columns).toMatchObject([{ name: "old" }]);
  await portal.press("Replace it");
  await portal.runEnds("Succeeded");
  expect((await portal.call("GET", "tables/refined.kept")).columns).toMatchObject([{ name: "new" }]);
});

test("no draft takes the place of another", async ({ portal, page }) => {
  await portal.open("transformations/new");
  await portal.write("SELECT 'half done'");
  await portal.open("query");
  await portal.sees("Make it a table");
  await portal.write("SELECT 'my query'");

  await portal.press("Make it a table");
  await expect(portal.editor).toHaveText("SELECT 'my query'");
  await portal.press("SELECT 'half done'");
  await expect(portal.editor).toHaveText("SELECT 'half done'");

  await portal.open("tables/trusted.orders");
  await page.getByRole("main").getByRole("link", { name: "Query" }).click();
  await expect(portal.editor).toContainText("FROM trusted.orders");
  await portal.tab("Query 1");
  await expect(portal.editor).toHaveText("SELECT 'my query'");
});

test("an upload goes on when its page is left, and Activity says whether it came", async ({ portal, page }) => {
  await portal.choose("slow.csv", "n\n1\n");
  await portal.sees("gets 1 row");
  let release = () => {};
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  await page.route("**", (route) =>
    route.request().method() === "PUT" ? released.then(() => route.continue()) : route.continue(),
  );
  await page.getByRole("button", { name: "Upload" }).click();
  await expect.poll(async () => (await portal.call("GET", "audit")).entries[0].action).toBe("createUpload");

  await portal.open("admin?tab=Activity");
  await expect(portal.rows("Activity").first()).toContainText("Not arrived yet");
  await portal.sees("Sending slow.csv");
  release();
  await portal.press("See its run");
  await portal.runEnds("Succeeded");
  await expect(page.getByRole("main")).not.toContainText("_lakelet");
  await portal.open("admin?tab=Activity");
  await expect(portal.rows("Activity").first()).toContainText("Arrived");
  await expect(page.getByRole("main")).not.toContainText("_lakelet");

  // A link takes a quarter of an hour to run out.
  const { entries } = await portal.call("GET", "audit");
  const lost = { ...entries[0], upload: "never-came", runId: undefined };
  await page.route("**/api/audit*", (route) => route.fulfill({ json: { entries: [lost] } }));
  await page.reload();
  await expect(portal.rows("Activity")).toHaveText([/Never came$/]);
});

test("a wrong upload is withdrawn, and an earlier version restored", async ({ portal, page }) => {
  await portal.choose("jan.csv", "day,rate\n2025-01-01,5\n", "rates");
  await portal.upload();
  await portal.choose("wrong.csv", "day,rate\n2025-02-01,6\n2025-02-02,7\n", "rates");
  const suggestions = await portal.field("Table").evaluate((input: HTMLInputElement) => input.list?.id);
  await expect(page.locator(`[id="${suggestions}"] option[value=rates]`)).toBeAttached();
  await portal.field("If the table has rows").selectOption("replace");
  await portal.sees("The rows of these files will gojan.csv");
  await portal.field("If the table has rows").selectOption("add");
  await expect(page.getByRole("main")).not.toContainText("will go");
  await portal.upload();
  await portal.sees("Rows in the table3after this run");

  await portal.open("tables/raw_uploads.rates?tab=Runs");
  await expect(portal.rows("Runs")).toHaveCount(2);
  await portal.tab("Files");
  const { name } = await portal.call("GET", "me");
  await expect(portal.rows("Files")).toContainText([`wrong.csv${name}`, `jan.csv${name}`]);
  await portal.picture("files");
  await portal.press("Withdraw");
  await expect(portal.dialog).toContainText("2 rows of raw_uploads.rates");
  await portal.press("Withdraw it");
  await portal.runEnds("Succeeded");

  await portal.open("tables/raw_uploads.rates?tab=Versions");
  await portal.sees("Rows1Size");
  await portal.press("Restore");
  await portal.press("Restore it");
  await portal.runEnds("Succeeded");
  await portal.open("tables/raw_uploads.rates");
  await portal.sees("Rows3Size");
});

test("Upload asks about lines that may be totals, and takes their labels", async ({ portal, page }) => {
  await portal.choose("months.csv", Buffer.from("month,n\nJan,101\nFeb,120\nQ1,221\nApr,90\nMay,143\nQ2,233\n"));
  await expect(page.getByRole("alert")).toContainText(/“Totals” 'Q1'.*“Not totals” 'Q1'/s);
  await portal.field("Totals").fill("Q1; Year");
  await portal.sees("raw_uploads.months gets 4 rows");
});

test("Upload shows how a file will be read, and takes corrections", async ({ portal, page }) => {
  await portal.choose("towns.csv", Buffer.from("Our towns\nzip;town\n1000;\xa3\xf3d\x9f\n", "latin1"));
  await portal.field("Header").fill("2");
  await portal.field("Separator").selectOption("Semicolon");
  await portal.field("Encoding").selectOption("windows-1250");
  const first = page.getByRole("region", { name: "First rows of raw_uploads.towns" });
  await expect(first).toContainText("1000Łódź");
  await portal.field("town").selectOption("date");
  await expect(page.getByRole("alert")).toContainText(/would not load.*town/s);
  await expect(page.getByRole("alert")).not.toContainText(/--[a-z]|_lakelet/);
  await portal.field("town").selectOption("Automatic");
  await portal.field("zip").selectOption("varchar");
  await expect(first).toContainText("zipvarchar");
  await portal.picture("reading");

  await portal.upload();
  await portal.open("tables/raw_uploads.towns?tab=Preview");
  await portal.sees("zipvarchartownvarchar1000Łódź");
});

test("a large file is read ahead by its first whole rows", async ({ portal }) => {
  await portal.choose("large.csv", `id,note\n${`1,"${"two\nlines ".repeat(100)}"\n`.repeat(5000)}`);
  await portal.sees("gets 3,980 rows from the file's beginning");
});
