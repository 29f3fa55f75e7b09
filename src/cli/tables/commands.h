#pragma once

#include "cli/command.h"

namespace firn::cli {

Command CatCommand();
Command CheckCommand();
Command ImportCommand();
Command LoadCommand();
Command MaintainCommand();
Command RollbackCommand();
Command UndropCommand();

}  // namespace firn::cli
