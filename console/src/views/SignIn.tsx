import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useEffect } from "react";

import { ApiError } from "../api/http";
import { signIn } from "../api/session";
import logo from "../logo.svg";
import { setVisit } from "../state";
import { t } from "../text/language";
import { Button } from "../ui/Button";
import { Input, valueOf } from "../ui/fields";
import { Failure, Notice } from "../ui/states";

async function signInWith(form: FormData): Promise<void> {
  const field = (name: string): string => valueOf(form, name).trim();
  try {
    const proof = { access_key_id: field("id"), secret_access_key: field("secret"), session_token: field("token") };
    setVisit({ session: await signIn(proof) });
  } catch (error) {
    if (!(error instanceof ApiError) || error.status !== 401) throw error;
    throw new Error(t("That is not an active access key and its secret."), { cause: error });
  }
}

export function SignIn({ notice, languagePicker }: { notice?: string; languagePicker: ReactNode }): ReactNode {
  const attempt = useMutation({ mutationFn: signInWith, gcTime: 0 });
  useEffect(() => void (document.title = `${t("Sign in")} · Firn`), []);
  return (
    <main className="sign-in">
      <form
        className="card"
        onSubmit={(event) => {
          event.preventDefault();
          attempt.mutate(new FormData(event.currentTarget));
        }}
      >
        <img src={logo} alt="" />
        <h1>{t("Sign in to Firn")}</h1>
        {notice && attempt.isIdle && <Notice tone="info">{notice}</Notice>}
        <Input name="id" label={t("Access key ID")} autoComplete="username" required autoFocus />
        <Input name="secret" label={t("Secret access key")} type="password" autoComplete="current-password" required />
        <details>
          <summary>{t("Temporary key")}</summary>
          <Input name="token" label={t("Session token")} type="password" />
        </details>
        <Failure error={attempt.error} />
        <Button type="submit" tone="primary" busy={attempt.isPending}>
          {t("Sign in")}
        </Button>
        <p className="muted">{t("On the server's machine, “firn env” prints the root key.")}</p>
      </form>
      {languagePicker}
    </main>
  );
}
