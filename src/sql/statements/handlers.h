#pragma once

#include "sql/statements/context.h"

// How each kind of statement runs.
namespace firn::sql::statements {

void Run(Context& context, const Query& query);
// EXPLAIN ANALYZE.
void Analyze(Context& context, const Query& query);

void Run(Context& context, const Insert& insert);
void Run(Context& context, const Update& update);
void Run(Context& context, const Delete& deletion);
void Run(Context& context, const Merge& merge);

void Run(Context& context, const CreateDatabase& create);
void Run(Context& context, const SetDatabaseProperties& set);
void Run(Context& context, const DropDatabase& drop);

void Run(Context& context, const CreateTable& create);
void Run(Context& context, const CreateTableAs& create);
void Run(Context& context, const AlterTable& alter);
void Run(Context& context, const DropTable& drop);

void Run(Context& context, const CreateView& create);
void Run(Context& context, const DropView& drop);

void Run(Context& context, const Show& show);
void Run(Context& context, const Describe& describe);

void Run(Context& context, const Optimize& optimize);
void Run(Context& context, const Vacuum& vacuum);

}  // namespace firn::sql::statements
