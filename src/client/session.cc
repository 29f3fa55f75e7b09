#include "client/session.h"

#include <algorithm>

#include "client/rest_catalog.h"
#include "client/s3_files.h"
#include "platform/base/encoding.h"

namespace firn::client {
namespace {

using iceberg::Change;
using iceberg::TableMetadata;

// The change, preceded by the updates that make the staged table from nothing.
Change Creating(const TableMetadata& staged, const Change& change) {
  for (const iceberg::Requirement& requirement : change.requirements) iceberg::Check(requirement, staged);
  Change creation{
      {iceberg::AssertCreate{}},
      {iceberg::AssignUuid{staged.uuid}, iceberg::UpgradeFormatVersion{staged.format_version},
       iceberg::AddSchema{staged.CurrentSchema()}, iceberg::SetCurrentSchema{iceberg::SchemaId(iceberg::kLastAdded)},
       iceberg::AddSpec{staged.DefaultSpec()}, iceberg::SetDefaultSpec{iceberg::SpecId(iceberg::kLastAdded)},
       iceberg::AddSortOrder{staged.DefaultSortOrder()},
       iceberg::SetDefaultSortOrder{iceberg::SortOrderId(iceberg::kLastAdded)}, iceberg::SetLocation{staged.location},
       iceberg::SetProperties{staged.properties}}};
  creation.updates.insert(creation.updates.end(), change.updates.begin(), change.updates.end());
  return creation;
}

class RemoteTable final : public iceberg::TableHandle {
 public:
  RemoteTable(const RestCatalog& catalog, iceberg::FileIo& files, TablePath path, TableMetadata staged = {})
      : catalog_(catalog), files_(files), path_(std::move(path)), staged_(std::move(staged)) {}

  TableMetadata Load() override {
    TableMetadata table = staged_.exists() ? staged_ : catalog_.Load(path_);
    if (uuid_.empty()) uuid_ = table.uuid;
    // Files written for one table mean nothing in another.
    if (table.uuid != uuid_)
      Fail(Code::kNoSuchTable, "{} was dropped, and another table has its name", path_.ToString());
    return table;
  }

  TableMetadata Commit(const Change& change) override {
    return staged_.exists() ? Create(Creating(staged_, change)) : catalog_.Commit(path_, change);
  }
  iceberg::FileIo& files() override { return files_; }

 private:
  TableMetadata Create(const Change& creation) {
    try {
      TableMetadata table = catalog_.Commit(path_, creation);
      staged_ = {};
      return table;
    } catch (const Error& error) {
      // No retry could win this race.
      if (error.code() == Code::kConflict) Fail(Code::kAlreadyExists, "{} was created meanwhile", path_.ToString());
      // From here on only the server can tell what there is.
      if (error.code() == Code::kOutcomeUnknown) staged_ = {};
      throw;
    }
  }

  const RestCatalog& catalog_;
  iceberg::FileIo& files_;
  TablePath path_;
  TableMetadata staged_;  // Until the first commit.
  std::string uuid_;
};

}  // namespace

TablePath TablePath::Parse(std::string_view text) {
  const std::vector<std::string_view> parts = Split(text, '.');
  if (parts.size() < 3 || std::ranges::count(parts, "") > 0) {
    Fail(Code::kInvalid, "\"{}\" is not a table's name, which is BUCKET.NAMESPACE.TABLE", Excerpt(text));
  }
  return {std::string(parts.front()), Join({parts.begin() + 1, parts.end() - 1}, "."), std::string(parts.back())};
}

std::string TablePath::ExtensionPath(std::string_view resource) const {
  return fmt::format("/firn/tables/{}/{}/{}/{}", PercentEncode(bucket), PercentEncode(space), PercentEncode(name),
                     resource);
}

struct Session::State {
  explicit State(const Settings& settings) : endpoint(settings) {}

  Endpoint endpoint;
  RestCatalog catalog{endpoint};
  S3Files files{endpoint};
};

Session::Session(const StringMap& environment) : state_(std::make_unique<State>(ReadSettings(environment))) {}
Session::~Session() = default;

std::unique_ptr<iceberg::TableHandle> Session::Open(const TablePath& table) {
  return std::make_unique<RemoteTable>(state_->catalog, state_->files, table);
}

std::unique_ptr<iceberg::TableHandle> Session::Stage(const TablePath& table,
                                                     const iceberg::TableDefinition& definition) {
  return std::make_unique<RemoteTable>(state_->catalog, state_->files, table, state_->catalog.Stage(table, definition));
}

void Session::Register(const TablePath& table, const std::string& metadata_location) {
  state_->catalog.Register(table, metadata_location);
}

JsonDocument Session::Call(std::string method, std::string path, std::string_view body) {
  const http::Request request{.method = std::move(method), .path = std::move(path)};
  const http::Reply reply = state_->endpoint.Send("s3tables", request, body);
  std::string message;
  try {
    JsonDocument document(reply.body);
    if (reply.ok()) return document;
    message = document.root().Get<std::string>("message");
  } catch (const Error&) {
    message = fmt::format("the endpoint answered with HTTP status {}, and not as Firn does", reply.status);
  }
  throw Error(reply.status == 409 ? Code::kConflict : CodeOfStatus(reply.status), message);
}

iceberg::FileIo& Session::files() { return state_->files; }

}  // namespace firn::client
