import { send } from "./http";

export interface Session {
  arn: string;
  account: string;
  access_key_id: string;
  region: string;
  expires_in_ms: number;
}

export type Proof = { link: string } | { access_key_id: string; secret_access_key: string; session_token: string };

const ADDRESS = "/console/session";

export const getSession = (): Promise<Session | null> => send("GET", ADDRESS);
export const signIn = (proof: Proof): Promise<Session> => send("POST", ADDRESS, { body: proof });
export const signOut = (): Promise<null> => send("DELETE", ADDRESS);
