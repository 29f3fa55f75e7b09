#include "sql/executions/results.h"

#include <fcntl.h>

namespace firn::sql {
namespace {

// No client's bucket can have this name.
objects::ObjectPath PathOf(const std::string& id) { return {"_results", id}; }

}  // namespace

Results::Results(const catalog::Context& context, const std::string& folder)
    : folder_(File::EnsureFolder(folder)),
      store_(context.database.membership().shared() && context.store_is_remote ? &context.store : nullptr) {}

void Results::Share(const Execution& execution) const {
  if (store_ == nullptr || execution.result_bytes.value_or(0) == 0) return;
  FileSource content(folder_.OpenAt(execution.id, O_RDONLY));
  const std::unique_ptr<objects::Draft> draft = store_->Create(PathOf(execution.id));
  draft->Append(content);
  draft->Publish({});
  folder_.RemoveTree(execution.id);
}

ResultReader Results::Open(const Execution& execution, ResultReader::Place start) const {
  const int64_t bytes = execution.result_bytes.value_or(0);
  std::shared_ptr<const RandomAccess> content;
  if (std::optional<File> file = folder_.OpenIfPresent(execution.id, O_RDONLY)) {
    content = std::make_shared<FileBytes>(std::move(*file));
  } else if (store_ != nullptr && bytes > 0) {
    content = store_->Open(PathOf(execution.id)).value_or(objects::Object()).bytes;
  }
  return {std::move(content), bytes, execution.columns.size(), start};
}

void Results::Remove(const std::string& id) const {
  folder_.RemoveTree(id);
  if (store_ != nullptr) store_->Delete(PathOf(id), {});
}

}  // namespace firn::sql
