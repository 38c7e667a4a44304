import { useEffect, useRef } from "preact/hooks";
import { isRefusal } from "../api/client";
import type { FilePreview, UploadRequest } from "../api/types";
import { plural } from "../format";
import { useLoad, useSettled } from "../hooks";
import { type Choice, SelectField, TextField } from "../ui/controls";
import { Grid } from "../ui/Grid";
import { Card } from "../ui/layout";
import { Failure, Loading, Notice } from "../ui/states";
import { type Destination, tryOut } from "./send";

type Lines = "header" | "dataFrom" | "dataTo";
type Labels = "totals" | "notTotals";
type Listed = "separator" | "encoding" | "quote" | "decimal" | "dateOrder";

/** What the sender says of how to read the file. */
export type Choices = Pick<UploadRequest, Lines | Labels | Listed | "types">;

const UNSTATED: Choice = ["", "Automatic"];

/** A table remembers what an earlier file was read with, and this takes that back. */
const FORGET: Choice = ["auto", "Forget an earlier choice"];

const LISTS: Record<Listed, [label: string, ...Choice[]]> = {
  separator: ["Separator", [",", "Comma"], [";", "Semicolon"], ["tab", "Tab"], ["|", "Bar"], [":", "Colon"]],
  encoding: [
    "Encoding",
    "utf-8",
    "windows-1252",
    "windows-1250",
    "windows-1251",
    "iso-8859-1",
    "iso-8859-15",
    "utf-16le",
    "utf-16be",
    "shift_jis",
    "gb18030",
    "big5",
    "euc-kr",
  ],
  quote: ["Quotes", ["double", "Doubled inside"], ["backslash", "After a backslash"], ["none", "None"]],
  decimal: ["Decimal mark", ["point", "Point"], ["comma", "Comma"]],
  dateOrder: ["Date order", ["day-first", "Day first"], ["month-first", "Month first"]],
};

const TYPES = [
  "varchar",
  "integer",
  "bigint",
  "decimal(18,2)",
  "decimal(38,6)",
  "double",
  "boolean",
  "date",
  "timestamp",
];

interface Props {
  file: File;
  to: Destination;
  /** Whether the table is there already. */
  exists: boolean;
  choices: Choices;
  onChange: (choices: Choices) => void;
}

/** Shows how the lake would read the file, and lets the sender correct that. */
export function Reading({ file, to, exists, choices, onChange }: Props) {
  const wanted = JSON.stringify({ ...to, ...choices });
  const settled = useSettled(wanted, 500);
  const stop = useRef<AbortController>();
  useEffect(() => () => stop.current?.abort(), []);
  const trial = useLoad(settled, () => {
    stop.current?.abort();
    stop.current = new AbortController();
    return tryOut(file, JSON.parse(settled), stop.current.signal);
  });
  const { data, error } = settled === wanted ? trial : { data: undefined, error: undefined };
  // A type that does not fit is refused, and its column must stay on show to be given another.
  const columns = useRef<FilePreview["tables"][number]["columns"]>([]);
  if (data?.preview)
    columns.current = [
      ...new Map(data.preview.tables.flatMap((table) => table.columns).map((column) => [column.name, column])).values(),
    ];

  const extra = exists ? [FORGET] : [];
  const set = (key: Lines | Listed, value?: string | number) => {
    const renames = key === "header" || key === "separator" || key === "encoding";
    if (renames) columns.current = [];
    onChange({ ...choices, [key]: value || undefined, types: renames ? undefined : choices.types });
  };
  const pin = (column: string, type: string) =>
    onChange({
      ...choices,
      types: Object.fromEntries(Object.entries({ ...choices.types, [column]: type }).filter(([, each]) => each)),
    });
  const line = (key: Lines, label: string, hint: string) => (
    <TextField
      label={label}
      hint={hint}
      placeholder="Automatic"
      value={String(choices[key] ?? "")}
      onChange={(text) => set(key, /^\d+$/.test(text) ? Number(text) : text.trim().toLowerCase())}
    />
  );
  const labels = (key: Labels, label: string, hint: string) => (
    <TextField
      label={label}
      hint={hint}
      placeholder="Automatic"
      value={choices[key]?.join(";") ?? ""}
      onChange={(text) => onChange({ ...choices, [key]: text ? text.split(";") : undefined })}
    />
  );
  return (
    <Card title="How it will be read" padded>
      <div class="fields">
        {line("header", "Header", "Its line, or none")}
        {line("dataFrom", "First row", "Its line")}
        {line("dataTo", "Last row", "Its line")}
        {labels("totals", "Totals", "Labels to leave out, as Q1; Year")}
        {labels("notTotals", "Not totals", "Labels of rows that add up others")}
        {Object.entries(LISTS).map(([key, [label, ...values]]) => (
          <SelectField
            key={key}
            label={label}
            value={choices[key as Listed] ?? ""}
            onChange={(value) => set(key as Listed, value)}
            choices={[UNSTATED, ...values, ...extra]}
          />
        ))}
      </div>
      {data === undefined && !error && <Loading label="Reading the file" />}
      {data === null && (
        <Notice tone="plain">This file is too large to read ahead. Its run will say how it was read.</Notice>
      )}
      <Failure title={isRefusal(error) ? "It would not load" : "It could not be read ahead"} error={error} />
      {data?.refusal && (
        <Notice tone="bad" title={data.partial ? "Its beginning would not load" : "It would not load"}>
          {data.refusal}
        </Notice>
      )}
      {data?.preview && <Preview preview={data.preview} partial={data.partial} />}
      {columns.current.length > 0 && (
        <fieldset class="group">
          <legend>Types</legend>
          <div class="fields">
            {columns.current.map(({ name }) => (
              <SelectField
                key={name}
                label={name}
                value={choices.types?.[name] ?? ""}
                onChange={(type) => pin(name, type)}
                choices={[UNSTATED, ...TYPES, ...extra]}
              />
            ))}
          </div>
        </fieldset>
      )}
    </Card>
  );
}

function Preview({ preview, partial }: { preview: FilePreview; partial: boolean }) {
  return (
    <>
      {preview.notes.map((note) => (
        <Notice key={note} tone="info">
          {note}
        </Notice>
      ))}
      {preview.tables.map(({ name, rows, columns, firstRows, changes }) => (
        <div class="stack" key={name}>
          <p>
            <strong class="wraps">{name}</strong> gets {plural(rows, "row")}
            {partial && " from the file's beginning. Later rows may widen a type"}.
          </p>
          {changes.length > 0 && (
            <Notice tone="warn" title="Its columns change">
              {changes.join("\n")}
            </Notice>
          )}
          <Grid label={`First rows of ${name}`} columns={columns} rows={firstRows} />
        </div>
      ))}
    </>
  );
}
