#include "access/policy/request_keys.h"

#include <algorithm>
#include <array>

#include "access/iam/principal_rows.h"
#include "access/identity.h"
#include "access/policy/holders.h"
#include "platform/aws/arn.h"

namespace firn::access::policy {
namespace {

using Values = std::vector<std::string>;

Values OneUnlessEmpty(std::string_view value) { return value.empty() ? Values() : Values{std::string(value)}; }
Values Flag(bool value) { return {value ? "true" : "false"}; }

// Tags whose keys differ only in case are one condition key.
Values ValuesOfTag(const StringMap& tags, std::string_view key) {
  Values values;
  for (const auto& [name, value] : tags) {
    if (EqualsIgnoringCase(name, key)) values.push_back(value);
  }
  return values;
}

std::optional<Values> PrincipalKey(const Caller& caller, std::string_view key) {
  if (caller.arn.empty()) return std::nullopt;
  const Requester requester = RequesterOf(caller);
  const PrincipalKind kind = caller.identity ? caller.identity->kind : PrincipalKind::kRoot;
  const SessionTerms* session = caller.identity && caller.identity->session ? &*caller.identity->session : nullptr;
  if (key == "aws:principalarn") return OneUnlessEmpty(requester.arn);
  if (key == "aws:principalaccount") return Values{caller.account};
  if (key == "aws:principalisawsservice") return Flag(false);
  if (key == "aws:principaltype") {
    constexpr std::array kNames = {"Account", "User", "AssumedRole"};
    return Values{kNames.at(static_cast<size_t>(kind))};
  }
  if (key == "aws:username" && kind == PrincipalKind::kUser) {
    return OneUnlessEmpty(requester.arn.substr(requester.arn.rfind('/') + 1));
  }
  if (key == "aws:userid") {
    const bool of_role = kind == PrincipalKind::kRole && session != nullptr;
    return OneUnlessEmpty(std::string(requester.id) + (of_role ? ":" + session->name : ""));
  }
  if (session == nullptr) return std::nullopt;
  if (key == "aws:tokenissuetime") return Values{FormatIso8601(session->issued_at)};
  if (key == "aws:federatedprovider") return OneUnlessEmpty(session->origin_provider);
  return std::nullopt;
}

std::optional<Values> OriginKey(const Caller& caller, std::string_view key) {
  // The server's own work crosses no network.
  if (key == "aws:securetransport") return Flag(!caller.origin || caller.origin->secure);
  if (key == "aws:sourceip" && caller.origin) return OneUnlessEmpty(caller.origin->address);
  if (key == "aws:useragent" && caller.origin) return OneUnlessEmpty(caller.origin->user_agent);
  if (key != "aws:viaawsservice" && key != "aws:calledviafirst" && key != "aws:calledvialast") return std::nullopt;
  Values services = LookupIn(caller.facts)("aws:calledvia");
  if (key == "aws:viaawsservice") return Flag(!services.empty());
  if (services.empty()) return services;
  return Values{key == "aws:calledviafirst" ? services.front() : services.back()};
}

struct Lookup {
  db::Database& database;
  const Clock& clock;
  const Caller& caller;
  const Resource& resource;
  TagReader read_tags;

  Values operator()(std::string_view key) const {
    for (const Facts* facts : {&caller.facts, &resource.facts}) {
      if (Values values = LookupIn(*facts)(key); !values.empty()) return values;
    }
    if (std::optional<Values> values = PrincipalKey(caller, key)) return std::move(*values);
    if (std::optional<Values> values = OriginKey(caller, key)) return std::move(*values);
    if (key == "aws:currenttime") return {FormatIso8601(clock.Now())};
    if (key == "aws:epochtime") return {std::to_string(EpochMillis(clock.Now()) / 1000)};
    if (key == "aws:resourceaccount") return OneUnlessEmpty(resource.account);
    if (key == "s3:resourceaccount" && resource.arn.starts_with("arn:aws:s3:")) return OneUnlessEmpty(resource.account);
    if (key == "aws:requestedregion") {
      // Any region can be signed for, so the resource's own counts where it has one.
      const std::optional<aws::Arn> arn = aws::Arn::Parse(resource.arn);
      return OneUnlessEmpty(arn && !arn->region.empty() ? arn->region : caller.region.value_or(""));
    }
    const auto [family, tag] = SplitOnce(key, '/');
    if (tag.empty()) return {};
    return ValuesOfTag(database.Read([&](db::Transaction& txn) { return Tags(txn, family); }), tag);
  }

  StringMap Tags(db::Transaction& txn, std::string_view family) const {
    const auto of_entity = [](const std::optional<iam::Entity>& entity) { return entity ? entity->tags : StringMap(); };
    if (family == "aws:principaltag") return of_entity(iam::FindEntityById(txn, RequesterOf(caller).id));
    if (resource.arn.starts_with("arn:aws:iam:")) {
      if (family != "aws:resourcetag" && family != "iam:resourcetag") return {};
      return of_entity(iam::FindEntityByArn(txn, resource.arn));
    }
    if (read_tags == nullptr) return {};
    if (family == "aws:resourcetag") return read_tags(txn, resource.arn);
    if (family != "s3tables:tablebuckettag" || !resource.arn.starts_with("arn:aws:s3tables:")) return {};
    return read_tags(txn, HoldersOf(resource.arn).at(0));
  }
};

}  // namespace

KeyLookup KeysOf(db::Database& database, const Clock& clock, const Caller& caller, const Resource& resource,
                 TagReader read_tags) {
  return Lookup{database, clock, caller, resource, read_tags};
}

Requester RequesterOf(const Caller& caller) {
  if (!caller.identity) return {.arn = caller.arn, .account = caller.account, .id = caller.account};
  const Identity& identity = *caller.identity;
  return {.arn = identity.arn,
          .account = caller.account,
          .id = identity.id,
          .session_arn = identity.kind == PrincipalKind::kRole ? std::string_view(caller.arn) : ""};
}

Caller SettingTags(Caller caller, const StringMap& tags) {
  for (const auto& [key, value] : tags) {
    caller.facts["aws:RequestTag/" + key] = {value};
    caller.facts["aws:TagKeys"].push_back(key);
  }
  return caller;
}

Caller RemovingTags(Caller caller, const std::vector<std::string>& keys) {
  caller.facts["aws:TagKeys"] = keys;
  return caller;
}

}  // namespace firn::access::policy
