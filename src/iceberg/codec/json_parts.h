#pragma once

#include <initializer_list>
#include <string_view>

#include "iceberg/model/extras.h"
#include "iceberg/model/shared_list.h"
#include "platform/base/json.h"
#include "platform/base/json_writer.h"

// What the JSON codecs share.
namespace firn::iceberg {

// All members but the known ones.
Extras ReadExtras(const Json& object, std::initializer_list<std::string_view> known);

// Writes the extras and ends the object.
void EndObjectWith(JsonWriter& out, const Extras& extras);

// An absent member is an empty list.
template <typename T>
SharedList<T> ReadList(const Json& object, std::string_view key, T (*read)(const Json&)) {
  SharedList<T> list;
  for (const Json& item : object.ItemsOf(key)) list.Append(read(item));
  return list;
}

// Prints only the items that no earlier version of the list has printed.
template <typename T>
void WriteList(JsonWriter& out, std::string_view key, const SharedList<T>& list, void (*write)(JsonWriter&, const T&)) {
  const auto print_run = [write](const auto& items) {
    JsonWriter run;
    for (const auto& item : items) write(run, *item);
    return run.TakeText();
  };
  out.BeginArray(key);
  for (SharedText& text : list.PrintRuns(print_run)) out.Splice(std::move(text));
  out.EndArray();
}

}  // namespace firn::iceberg
