import { MutationCache, QueryCache, QueryClient, queryOptions } from "@tanstack/react-query";
import { createContext, useContext } from "react";

import { ApiError } from "./api/http";
import { getSession, type Session, signIn } from "./api/session";
import { t } from "./text/language";

export interface Visit {
  session: Session | null;
  /** Why there is no session, if the user should know. */
  notice?: string;
}

/** A one-time link's secret is in the fragment, which no server or proxy sees. */
async function findVisit(): Promise<Visit> {
  const link = /^#link=(.+)/.exec(location.hash)?.[1];
  if (link) history.replaceState(null, "", location.pathname);
  for (const attempt of link ? [() => signIn({ link }), getSession] : [getSession]) {
    try {
      const session = await attempt();
      if (session) return { session };
    } catch (error) {
      if (!isSignedOut(error)) throw error;
    }
  }
  return { session: null, notice: link && t("That link has been used or has expired. Sign in with an access key.") };
}

export const visitQuery = queryOptions({ queryKey: ["visit"], queryFn: findVisit, staleTime: "static" });

const isSignedOut = (error: unknown): boolean => error instanceof ApiError && error.status === 401;

/** Forgets all that was read under the session before. */
export function setVisit(visit: Visit): void {
  queries.setQueryData(visitQuery.queryKey, visit);
  queries.removeQueries({ predicate: (query) => query.queryKey[0] !== "visit" });
}

export function expire(): void {
  if (!queries.getQueryData(visitQuery.queryKey)?.session) return;
  setVisit({ session: null, notice: t("Your session has ended. Sign in again to go on.") });
}

const onError = (error: Error): void => void (isSignedOut(error) && expire());

export const queries: QueryClient = new QueryClient({
  queryCache: new QueryCache({ onError }),
  mutationCache: new MutationCache({ onError }),
  // A server on this machine answers even when the browser believes that it is offline.
  defaultOptions: { queries: { retry: false, networkMode: "always" }, mutations: { networkMode: "always" } },
});

export const SessionContext = createContext<Session | null>(null);

export function useSession(): Session {
  const session = useContext(SessionContext);
  if (!session) throw new Error("this view needs a session");
  return session;
}
