#include "ingest/writer/key_runs.h"

#include <fcntl.h>

#include <algorithm>
#include <numeric>

#include "platform/base/random.h"

namespace firn::ingest {
namespace {

constexpr size_t kPageEntries = 256;

// Whole pages, which are whole blocks of the file system.
size_t RoomFor(size_t entries) { return (entries + kPageEntries - 1) / kPageEntries * kPageEntries * sizeof(Keyed); }

void Intersect(std::span<Keyed> wanted, std::span<const Keyed> page,
               const std::function<void(Keyed&, uint32_t)>& visit) {
  if (wanted.size() <= page.size()) {
    for (Keyed& one : wanted) {
      for (const Keyed& entry : std::ranges::equal_range(page, one.key(), {}, &Keyed::key)) visit(one, entry.number);
    }
    return;
  }
  for (const Keyed& entry : page) {
    for (Keyed& one : std::ranges::equal_range(wanted, entry.key(), {}, &Keyed::key)) visit(one, entry.number);
  }
}

}  // namespace

// Hashes are spread evenly, so a radix sort by their first two digits leaves only a few entries to compare.
void SortByKey(std::vector<Keyed>& entries) {
  constexpr int kDigitBits = 11;
  constexpr int kRestBits = 64 - (2 * kDigitBits);
  std::vector<Keyed> moved(entries.size());
  for (const int shift : {kRestBits, kRestBits + kDigitBits}) {
    const auto digit = [shift](const Keyed& entry) { return (entry.high >> shift) % (1 << kDigitBits); };
    std::vector<size_t> next((1 << kDigitBits) + 1);
    for (const Keyed& entry : entries) ++next[digit(entry) + 1];
    std::partial_sum(next.begin(), next.end(), next.begin());
    for (const Keyed& entry : entries) moved[next[digit(entry)]++] = entry;
    entries.swap(moved);
  }
  for (auto first = entries.begin(); first != entries.end();) {
    const auto differs = [&](const Keyed& entry) { return entry.high >> kRestBits != first->high >> kRestBits; };
    const auto end = std::find_if(first + 1, entries.end(), differs);
    if (end - first > 1) std::ranges::sort(first, end, {}, &Keyed::key);
    first = end;
  }
}

KeyRun KeyRuns::Add(std::span<const Keyed> sorted) {
  if (!file_) {
    const File folder = File::EnsureFolder(folder_);
    const std::string name = NewUuid();
    file_ = folder.OpenAt(name, O_RDWR | O_CREAT | O_EXCL);
    folder.RemoveTree(name);
  }
  KeyRun run{end_, sorted.size()};
  for (size_t first = 0; first < sorted.size(); first += kPageEntries) run.firsts.push_back(sorted[first].high);
  file_->Write({reinterpret_cast<const char*>(sorted.data()), sorted.size_bytes()});
  file_->Write(std::string(RoomFor(sorted.size()) - sorted.size_bytes(), '\0'));
  end_ += RoomFor(sorted.size());
  return run;
}

void KeyRuns::ReadInto(const KeyRun& run, size_t first, std::vector<Keyed>& entries) const {
  file_.value().ReadAt(run.offset + (first * sizeof(Keyed)),
                       {reinterpret_cast<char*>(entries.data()), entries.size() * sizeof(Keyed)});
}

std::vector<Keyed> KeyRuns::Read(const KeyRun& run) const {
  std::vector<Keyed> entries(run.size);
  ReadInto(run, 0, entries);
  return entries;
}

// A file system that cannot make holes keeps the room until the end.
void KeyRuns::Free(const KeyRun& run) const {
  fallocate(file_.value().descriptor(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, static_cast<off_t>(run.offset),
            static_cast<off_t>(RoomFor(run.size)));
}

void KeyRuns::Match(const KeyRun& run, std::span<Keyed> sorted,
                    const std::function<void(Keyed&, uint32_t)>& visit) const {
  const std::vector<uint64_t>& firsts = run.firsts;
  std::vector<Keyed> entries;
  auto from = sorted.begin();
  for (size_t page = 0; page < firsts.size(); ++page) {
    from = std::ranges::lower_bound(from, sorted.end(), firsts[page], {}, &Keyed::high);
    if (from == sorted.end()) return;
    // A page may end with the value that the next begins with.
    const auto after = std::lower_bound(firsts.begin() + static_cast<ptrdiff_t>(page) + 1, firsts.end(), from->high);
    page = static_cast<size_t>(after - firsts.begin()) - 1;
    const auto to =
        after == firsts.end() ? sorted.end() : std::ranges::upper_bound(from, sorted.end(), *after, {}, &Keyed::high);
    entries.resize(std::min(kPageEntries, run.size - (page * kPageEntries)));
    ReadInto(run, page * kPageEntries, entries);
    Intersect({from, to}, entries, visit);
  }
}

}  // namespace firn::ingest
