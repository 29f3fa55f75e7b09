#pragma once

#include "catalog/committer.h"

namespace firn::catalog {

// Iceberg views. They share names, warehouses and actions with tables. Their metadata is small and rarely changes, so
// each file is written before its commit and read at each load. Receipts hold the view's id.
class Views {
 public:
  Views(const Context& context, Finder& finder, const Committer& committer)
      : context_(context), finder_(finder), committer_(committer) {}

  ViewVersion Create(const access::Caller& caller, const TableName& name, const iceberg::ViewChange& definition) const;
  ViewVersion Load(const access::Caller& caller, const TableName& name) const;
  // Even if it has been renamed or dropped since, for repeating a reply.
  ViewVersion LoadById(const access::Caller& caller, const TableId& id) const;
  ViewVersion Commit(const access::Caller& caller, const TableName& name, const iceberg::ViewChange& change) const;

 private:
  ViewVersion Read(const TableRecord& record) const;
  ViewVersion Land(const access::Caller& caller, Landing landing, iceberg::ViewMetadata view) const;

  Context context_;
  Finder& finder_;
  const Committer& committer_;
};

}  // namespace firn::catalog
