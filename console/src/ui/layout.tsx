import { ChevronRight } from "lucide-react";
import { Fragment, type ReactNode, useEffect } from "react";
import { Link, useLocation } from "wouter";

import { t } from "../text/language";

export type Destination = [label: string, href: string];

interface PageProps {
  title: string;
  trail?: Destination[];
  badge?: ReactNode;
  actions?: ReactNode;
  tabs?: Destination[];
  children: ReactNode;
}

export function Page({ title, trail, badge, actions, tabs, children }: PageProps): ReactNode {
  const [location] = useLocation();
  // The longest that fits, since the first tab's address may begin all the others.
  const chosen = tabs?.filter(([, href]) => location.startsWith(href.replace(/\?.*/, ""))).at(-1);
  const name = [title, chosen?.[0], "Firn"].filter(Boolean).join(" · ");
  useEffect(() => void (document.title = name), [name]);
  return (
    <>
      <header className="page-header">
        <nav className="trail" aria-label={t("Breadcrumbs")}>
          {trail?.map(([label, href]) => (
            <Fragment key={href}>
              <Link href={href}>{label}</Link>
              <ChevronRight />
            </Fragment>
          ))}
        </nav>
        <div className="row">
          <h1 title={title}>{title}</h1>
          {badge}
          <div className="actions">{actions}</div>
        </div>
        {tabs && (
          <nav className="tabs" aria-label={t("Views")}>
            {tabs.map((tab) => (
              <Link key={tab[1]} href={tab[1]} aria-current={tab === chosen ? "page" : undefined}>
                {tab[0]}
              </Link>
            ))}
          </nav>
        )}
      </header>
      <div className="page-body">{children}</div>
    </>
  );
}

interface CardProps {
  title: string;
  badge?: ReactNode;
  hint?: string;
  actions?: ReactNode;
  children: ReactNode;
}

export function Card({ title, badge, hint, actions, children }: CardProps): ReactNode {
  return (
    <section className="card" aria-label={title}>
      <header className="row">
        <div>
          <div className="row">
            <h2>{title}</h2>
            {badge}
          </div>
          {hint && <p className="muted">{hint}</p>}
        </div>
        <div className="actions">{actions}</div>
      </header>
      {children}
    </section>
  );
}

/** Labelled values, as large figures or as a plain list. */
export function Facts({ items, large }: { items: [label: string, value: ReactNode][]; large?: boolean }): ReactNode {
  return (
    <dl className={large ? "figures" : "facts"}>
      {items.map(([label, value]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
