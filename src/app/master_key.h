#pragma once

#include "access/vault.h"
#include "app/config.h"
#include "app/data_folder.h"
#include "platform/db/database.h"

namespace firn::app {

// With the master key of the settings, or else of the data folder, where the first start makes one. Fails with
// kInvalid, changing nothing, if the database has another key and the settings do not say what became of that.
access::Vault OpenVault(const Config& config, const DataFolder& folder, db::Database& database);

}  // namespace firn::app
