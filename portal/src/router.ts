import { useLayoutEffect, useState } from "preact/hooks";

/** Pages live in the address's fragment, so the server needs to know nothing of them. */
export interface Route {
  path: string[];
  query: URLSearchParams;
}

export function link(path: string[], query: Record<string, string> = {}): string {
  const search = new URLSearchParams(Object.entries(query).filter(([, value]) => value !== "")).toString();
  return `#/${path.map(encodeURIComponent).join("/")}${search && `?${search}`}`;
}

export function go(path: string[], query: Record<string, string> = {}): void {
  location.hash = link(path, query);
}

/** It listens before the page is painted, so that no change of address is missed. */
export function useRoute(): Route {
  const [route, setRoute] = useState(current);
  useLayoutEffect(() => {
    const update = () => setRoute(current());
    addEventListener("hashchange", update);
    return () => removeEventListener("hashchange", update);
  }, []);
  return route;
}

/** State that is kept in the address, so that links and the Back button bring it back. */
export function useParameter(name: string, initial = ""): [string, (value: string) => void] {
  const read = () => current().query.get(name) ?? initial;
  const [value, setValue] = useState(read);
  useLayoutEffect(() => {
    const update = () => setValue(read());
    addEventListener("hashchange", update);
    return () => removeEventListener("hashchange", update);
  }, [name]);
  return [
    value,
    (next) => {
      const { path, query } = current();
      history.replaceState(
        null,
        "",
        link(path, { ...Object.fromEntries(query), [name]: next === initial ? "" : next }),
      );
      setValue(next);
    },
  ];
}

function current(): Route {
  const [path = "", search = ""] = location.hash.replace(/^#\/?/, "").split("?");
  return { path: path.split("/").filter(Boolean).map(decode), query: new URLSearchParams(search) };
}

function decode(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}
