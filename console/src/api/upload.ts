import { failure, OWN_PAGE, type Query, unreachable, withQuery } from "./http";
import { ownTableAddress, type Table } from "./names";

export interface LoadReport {
  rows: number;
  notes: string[];
}

/** `options` are the flags of `firn load`. It uses XMLHttpRequest, because fetch reports no progress. */
export function createFromFile(
  table: Table,
  file: File,
  options: Query,
  onSent: (fraction: number) => void,
): Promise<LoadReport> {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("POST", withQuery(`${ownTableAddress(table)}/from-file`, { ...options, file: file.name }));
    for (const [name, value] of Object.entries({ ...OWN_PAGE, "x-amz-content-sha256": "UNSIGNED-PAYLOAD" })) {
      request.setRequestHeader(name, value);
    }
    request.upload.onprogress = (event) => onSent(event.loaded / event.total);
    request.onerror = () => reject(unreachable("POST"));
    request.onload = () => {
      if (request.status === 200) resolve(JSON.parse(request.responseText) as LoadReport);
      else reject(failure(request.status, request.responseText));
    };
    request.send(file);
  });
}
