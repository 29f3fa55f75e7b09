#pragma once

#include "cli/command.h"

namespace firn::cli {

Command CatCommand();
Command CheckCommand();
Command DemoteCommand();
Command ImportCommand();
Command LoadCommand();
Command MaintainCommand();
Command PromoteCommand();
Command RollbackCommand();
Command UndropCommand();

}  // namespace firn::cli
