#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include "access/iam/directory.h"
#include "access/iam/entities.h"
#include "api/query_rpc.h"

namespace firn::api::iam {

using access::iam::Entity;
using access::iam::EntityKind;

struct Call {
  using Work = access::iam::Directory::Work;

  const access::iam::Directory& directory;
  const access::Caller& caller;
  std::string action;  // Such as "iam:GetUser".
  const query_rpc::Form& form;

  // From UserName, GroupName, RoleName or PolicyArn.
  access::iam::Target Named(EntityKind kind) const;
  // From UserName, or else the caller.
  access::iam::Target UserOrSelf() const;

  void Read(const access::iam::Target& target, const Work& work) const;
  void Change(const access::iam::Target& target, const Work& work) const;
  // Checks the action against something in the caller's account, such as "user/".
  void CheckOn(std::string_view resource) const;

  std::string Document(std::string_view name = "PolicyDocument") const;
  std::string PathPrefix() const;
  StringMap Tags() const;
};

using Operation = query_rpc::Operation<Call>;

// Makes an operation of a handler that serves several kinds.
template <EntityKind kKind, void (*kHandle)(const Call&, EntityKind, aws::XmlWriter&)>
void For(const Call& call, aws::XmlWriter& out) {
  kHandle(call, kKind, out);
}

// Such as "RoleName", from "Name".
std::string MemberOf(EntityKind kind, std::string_view ending);

void WriteDocument(aws::XmlWriter& out, std::string_view member, std::string_view document);
void WriteTags(aws::XmlWriter& out, const StringMap& tags);

// Of items with these distinct keys, the positions of those on the page that Marker and MaxItems ask for, in the order
// of the keys. Writes IsTruncated and Marker.
std::vector<size_t> ChoosePage(const Call& call, const std::vector<std::string>& keys, aws::XmlWriter& out);

// Writes a page of the items as the list `name`. `write` fills in one member.
template <typename Item, typename KeyOf, typename Write>
void WritePage(const Call& call, std::string_view name, const std::vector<Item>& items, KeyOf key_of,
               aws::XmlWriter& out, Write write) {
  std::vector<std::string> keys;
  std::ranges::transform(items, std::back_inserter(keys), key_of);
  const std::vector<size_t> page = ChoosePage(call, keys, out);
  out.Begin(name);
  for (const size_t at : page) {
    out.Begin("member");
    write(items[at]);
    out.End();
  }
  out.End();
}

// A key for pages of entities, of any kinds and accounts.
std::string PageKey(const Entity& entity);

std::span<const Operation> AccountOperations();
std::span<const Operation> HeldPolicyOperations();
std::span<const Operation> KeyOperations();
std::span<const Operation> ManagedPolicyOperations();
std::span<const Operation> PrincipalOperations();
std::span<const Operation> SimulatorOperations();
std::span<const Operation> TagOperations();

}  // namespace firn::api::iam
