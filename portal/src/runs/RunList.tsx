import { api, body } from "../api/client";
import type { Run } from "../api/types";
import { bytes, duration, words } from "../format";
import { useLoad } from "../hooks";
import { link } from "../router";
import { List, type ListColumn } from "../ui/List";
import { NameLink, StatusBadge, When } from "../ui/labels";
import { Message } from "../ui/Message";
import { Pager, usePages } from "../ui/Pager";
import { Await, Empty } from "../ui/states";

const LONGEST_ERROR = 140;

/** Where all runs are of one table, each is named by its kind. */
const columns = (ofOne: boolean): ListColumn<Run>[] => [
  { title: "Status", cell: (run) => <StatusBadge status={statusOf(run)} /> },
  {
    title: "Run",
    cell: ({ id, kind, subject, error }) => (
      <>
        <NameLink name={ofOne ? words(kind) : subject} href={link(["runs", id])} />
        {error && (
          <small>
            <Message text={error.length > LONGEST_ERROR ? `${error.slice(0, LONGEST_ERROR)}…` : error} />
          </small>
        )}
      </>
    ),
  },
  ...(ofOne ? [] : [{ title: "Kind", cell: (run: Run) => words(run.kind) }]),
  { title: "Scanned", numeric: true, cell: (run) => (run.scannedBytes === undefined ? "–" : bytes(run.scannedBytes)) },
  { title: "Took", numeric: true, cell: took },
  { title: "Started", numeric: true, cell: (run) => <When at={run.startedAt} /> },
];

export function statusOf(run: Run): string {
  return run.status === "running" && run.phase === "queued" ? "queued" : run.status;
}

export function took(run: Run): string {
  return duration((run.endedAt ? Date.parse(run.endedAt) : Date.now()) - Date.parse(run.startedAt));
}

interface Props {
  subject?: string;
  limit?: number;
  /** Only the first page. */
  brief?: boolean;
  /** A part of the name of a table or a source. */
  q?: string;
  status?: Run["status"];
}

export function RunList({ limit = 50, brief, ...filter }: Props) {
  const pages = usePages(JSON.stringify(filter));
  const query = { ...filter, limit, before: pages.token };
  const runs = useLoad(
    JSON.stringify(query),
    () => body(api.GET("/runs", { params: { query } })),
    (page) => (page.runs.some((run) => run.status === "running") ? 2000 : 20_000),
  );
  const narrowed = filter.q || filter.status;
  return (
    <>
      <Await on={runs}>
        {(page) =>
          page.runs.length > 0 ? (
            <List label="Runs" items={page.runs} columns={columns(Boolean(filter.subject))} />
          ) : page.next ? (
            <Empty icon="clock" title="No match so far">
              Older runs have not been searched yet. Next goes on with them.
            </Empty>
          ) : (
            <Empty icon="clock" title={narrowed ? "No run matches" : "No runs yet"}>
              {!narrowed && "Every load and every transformation leaves a run here."}
            </Empty>
          )
        }
      </Await>
      {!brief && <Pager pages={pages} next={runs.data?.next} />}
    </>
  );
}
