import { useMutation, useQuery } from "@tanstack/react-query";
import { ArrowDownToLine, Database, Globe, LogOut, Plug, SquareTerminal } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import { Link, useLocation } from "wouter";

import { regionsQuery } from "../api/catalog";
import { signOut } from "../api/session";
import logo from "../logo.svg";
import { expire, setVisit, useSession } from "../state";
import { t } from "../text/language";
import { Boundary } from "../ui/Boundary";
import { Button } from "../ui/Button";
import { Select } from "../ui/fields";
import { Failure } from "../ui/states";
import { Routes } from "./Routes";
import { DropTarget } from "./upload/DropTarget";

function Account(): ReactNode {
  const session = useSession();
  const leaving = useMutation({
    mutationFn: signOut,
    onSuccess: () => {
      sessionStorage.clear();
      setVisit({ session: null });
    },
  });
  return (
    <>
      <Failure error={leaving.error} />
      <div className="account">
        <div title={session.arn}>
          <strong>{session.arn.split(":").slice(5).join(":")}</strong>
          <small>{session.account}</small>
        </div>
        <Button icon={LogOut} tone="quiet" title={t("Sign out")} onClick={() => leaving.mutate()} />
      </div>
    </>
  );
}

export function Shell({ languagePicker }: { languagePicker: ReactNode }): ReactNode {
  const session = useSession();
  const [location, navigate] = useLocation();
  const [, first = "", section = "buckets", bucket, , namespace] = location.split("/");
  const region = /^[a-z0-9-]+$/.test(first) && first !== "regions" ? first : session.region;
  const regions = new Set([...(useQuery(regionsQuery(session.region)).data ?? []), session.region, region]);
  const main = useRef<HTMLElement>(null);

  useEffect(() => {
    const timer = setTimeout(expire, session.expires_in_ms);
    return () => clearTimeout(timer);
  }, [session]);
  // The link that led here may have gone with its view, and the keyboard would then start again from the top.
  useEffect(() => {
    const focused = document.activeElement;
    if (focused === document.body || !focused?.checkVisibility()) main.current?.focus({ preventScroll: true });
    main.current?.scrollTo(0, 0);
  }, [location]);

  const sections = [
    ["buckets", t("Tables"), Database],
    ["sql", "SQL", SquareTerminal],
    ["replication", t("Replication"), Globe],
    ["ingestion", t("Ingestion"), ArrowDownToLine],
    ["connect", t("Connect"), Plug],
  ] as const;
  return (
    <div className="shell">
      <button className="skip button" onClick={() => main.current?.focus()}>
        {t("Skip to content")}
      </button>
      <aside>
        <Link href="/" className="brand">
          <img src={logo} alt="" />
          Firn
        </Link>
        <Select
          label={t("Region")}
          value={region}
          choices={[...regions].sort()}
          onChange={(event) => navigate(`/${event.target.value}/${section}`)}
        />
        <nav aria-label={t("Sections")}>
          {sections.map(([name, label, Icon]) => (
            <Link key={name} href={`/${region}/${name}`} aria-current={name === section ? "page" : undefined}>
              <Icon />
              {label}
            </Link>
          ))}
        </nav>
        {languagePicker}
        <Account />
      </aside>
      <main ref={main} tabIndex={-1}>
        <Boundary resetKey={location}>
          <Routes />
        </Boundary>
      </main>
      <DropTarget place={section === "buckets" ? { region, bucket, namespace } : { region }} />
    </div>
  );
}
