#pragma once

// A second fence around a worker, in case a query gets past DuckDB's own settings.
namespace firn::sql {

// Closes the descriptors that it inherited, writes no core file, and is the first to go if the machine lacks memory.
void LeaveServer();

// From now on this thread, and those that it starts, can only read the inputs and use the spill folder in the working
// one, and cannot use TCP or reach other processes. It takes Landlock, and does as much as the kernel's version can.
void ConfineToFolder();

}  // namespace firn::sql
