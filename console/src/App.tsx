import { QueryClientProvider, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { Router } from "wouter";

import { queries, SessionContext, visitQuery } from "./state";
import { type Language, language, setLanguage, t } from "./text/language";
import { DialogHost } from "./ui/dialogs";
import { Select } from "./ui/fields";
import { Loaded } from "./ui/states";
import { Shell } from "./views/Shell";
import { SignIn } from "./views/SignIn";

function Gate({ languagePicker }: { languagePicker: ReactNode }): ReactNode {
  return (
    <Loaded query={useQuery(visitQuery)}>
      {({ session, notice }) =>
        session ? (
          <SessionContext value={session}>
            <DialogHost>
              <Shell languagePicker={languagePicker} />
            </DialogHost>
          </SessionContext>
        ) : (
          <SignIn notice={notice} languagePicker={languagePicker} />
        )
      }
    </Loaded>
  );
}

export function App(): ReactNode {
  const [shown, setShown] = useState(language);
  const picker = (
    <Select
      label={t("Language")}
      value={shown}
      choices={[
        ["en", "English"],
        ["ja", "日本語"],
      ]}
      onChange={(event) => {
        setLanguage(event.target.value as Language);
        setShown(language());
      }}
    />
  );
  return (
    <QueryClientProvider client={queries}>
      <Router base="/console">
        <Gate key={shown} languagePicker={picker} />
      </Router>
    </QueryClientProvider>
  );
}
