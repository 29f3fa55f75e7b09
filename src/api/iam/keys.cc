// Access keys, and the other credentials that tools look for before they delete a user or role.

#include <array>

#include "access/iam/accounts.h"
#include "access/iam/key_rows.h"
#include "api/iam/operations.h"

namespace firn::api::iam {
namespace {

using access::iam::AccessKey;

void WriteKey(aws::XmlWriter& out, const Entity& owner, const AccessKey& key) {
  if (!key.of_root()) out.Add("UserName", owner.name);
  out.Add("AccessKeyId", key.id).Add("Status", key.active ? "Active" : "Inactive");
  out.Add("CreateDate", FormatIso8601(key.created_at));
}

std::string OwnedKeyId(const Call& call, db::Transaction& txn, const Entity& owner) {
  access::iam::CheckKeysAreStored(owner.id);
  std::string id = call.form.Get("AccessKeyId", 16, 128);
  const std::optional<AccessKey> key = access::iam::FindAccessKey(txn, id);
  // The id is not repeated: it may be a secret that was pasted in its place.
  if (!key || key->owner_id != owner.id) Fail(Code::kNoSuchEntity, "{} has no access key with that id", owner.Arn());
  return id;
}

void Create(const Call& call, aws::XmlWriter& out) {
  const aws::Credentials made = access::iam::NewCredentials();
  const Instant now = call.directory.clock.Now();
  call.Change(call.UserOrSelf(), [&](db::Transaction& txn, const Entity& owner) {
    access::iam::CheckKeysAreStored(owner.id);
    access::iam::InsertAccessKey(txn, call.directory.vault, made, owner.account, owner.id, now);
    WriteKey(out.Begin("AccessKey"), owner, access::iam::FindAccessKey(txn, made.access_key_id).value());
  });
  out.Add("SecretAccessKey", made.secret).End();
}

void List(const Call& call, aws::XmlWriter& out) {
  const auto oldest_first = [](const AccessKey& key) { return FormatIso8601(key.created_at) + key.id; };
  call.Read(call.UserOrSelf(), [&](db::Transaction& txn, const Entity& owner) {
    WritePage(call, "AccessKeyMetadata", access::iam::AccessKeysOf(txn, owner.id), oldest_first, out,
              [&](const AccessKey& key) { WriteKey(out, owner, key); });
  });
}

void Update(const Call& call, aws::XmlWriter& /*out*/) {
  const std::string status = call.form.Get("Status");
  if (status != "Active" && status != "Inactive") Fail(Code::kInvalid, "Status must be Active or Inactive");
  call.Change(call.UserOrSelf(), [&](db::Transaction& txn, const Entity& owner) {
    access::iam::SetAccessKeyActive(txn, OwnedKeyId(call, txn, owner), status == "Active");
  });
}

void Delete(const Call& call, aws::XmlWriter& /*out*/) {
  call.Change(call.UserOrSelf(), [&](db::Transaction& txn, const Entity& owner) {
    access::iam::DeleteAccessKey(txn, OwnedKeyId(call, txn, owner));
  });
}

// Nothing creates what these list.
void ListNone(const Call& call, const access::iam::Target& target, std::string_view list, aws::XmlWriter& out) {
  call.Read(target, [&](db::Transaction&, Entity&) { out.Add("IsTruncated", false).Begin(list).End(); });
}

void NoLoginProfile(const Call& call, aws::XmlWriter& /*out*/) {
  call.Read(call.UserOrSelf(), [](db::Transaction& /*txn*/, const Entity& user) {
    Fail(Code::kNoSuchEntity, "{} has no login profile: Firn has no passwords", user.Arn());
  });
}

constexpr auto kOperations = std::to_array<Operation>({
    {"CreateAccessKey", "UserName", Create},
    {"ListAccessKeys", "UserName Marker MaxItems", List},
    {"UpdateAccessKey", "UserName AccessKeyId Status", Update},
    {"DeleteAccessKey", "UserName AccessKeyId", Delete},
    {"GetLoginProfile", "UserName", NoLoginProfile},
    {"DeleteLoginProfile", "UserName", NoLoginProfile},
    {"ListMFADevices", "UserName Marker MaxItems",
     [](const Call& call, aws::XmlWriter& out) { ListNone(call, call.UserOrSelf(), "MFADevices", out); }},
    {"ListSSHPublicKeys", "UserName Marker MaxItems",
     [](const Call& call, aws::XmlWriter& out) { ListNone(call, call.UserOrSelf(), "SSHPublicKeys", out); }},
    {"ListSigningCertificates", "UserName Marker MaxItems",
     [](const Call& call, aws::XmlWriter& out) { ListNone(call, call.UserOrSelf(), "Certificates", out); }},
    {"ListServiceSpecificCredentials", "UserName ServiceName Marker MaxItems",
     [](const Call& call, aws::XmlWriter& out) {
       ListNone(call, call.UserOrSelf(), "ServiceSpecificCredentials", out);
     }},
    {"ListInstanceProfilesForRole", "RoleName Marker MaxItems",
     [](const Call& call, aws::XmlWriter& out) {
       ListNone(call, call.Named(EntityKind::kRole), "InstanceProfiles", out);
     }},
    {"ListVirtualMFADevices", "AssignmentStatus Marker MaxItems",
     [](const Call& call, aws::XmlWriter& out) {
       call.CheckOn("mfa/");
       out.Add("IsTruncated", false).Begin("VirtualMFADevices").End();
     }},
});

}  // namespace

std::span<const Operation> KeyOperations() { return kOperations; }

}  // namespace firn::api::iam
