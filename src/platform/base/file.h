#pragma once

#include <sys/stat.h>

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "platform/base/stream.h"

// The operating system's files. Every failure names the file and the cause.
namespace firn {

// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  int get() const { return number_; }

 private:
  int number_;
};

enum class EntryKind { kFile, kFolder };

struct FolderEntry {
  std::string name;
  EntryKind kind;
};

// An open file or folder. Paths given to a folder's methods are relative to it.
class File {
 public:
  // `flags` are open(2)'s. New files and folders are private to their owner.
  static File Open(const std::string& path, int flags);
  // Creates the folder and its parents where they are missing, durably.
  static File EnsureFolder(const std::string& path);

  File OpenAt(const std::string& path, int flags) const;
  std::optional<File> OpenIfPresent(const std::string& path, int flags) const;
  std::optional<EntryKind> KindOf(const std::string& path) const;
  // Files and folders only, in no order.
  std::vector<FolderEntry> Entries() const;
  // False if the name is taken.
  bool MakeFolder(const std::string& path) const;
  void Rename(const std::string& from, const File& to_folder, const std::string& to) const;
  // Removes a file, or a folder with all in it. An absent path is fine.
  void RemoveTree(const std::string& path) const;
  // Replaces a small file in this folder, atomically and durably.
  void Replace(const std::string& name, std::string_view content) const;

  void Write(std::string_view bytes) const;
  void ReadAt(uint64_t offset, std::span<char> into) const;
  void Sync() const;
  struct stat Status() const;
  std::optional<std::string> Attribute(const char* name) const;
  void SetAttribute(const char* name, std::string_view value) const;

  int descriptor() const { return descriptor_.get(); }
  const std::string& path() const { return path_; }

 private:
  File(Descriptor descriptor, std::string path) : descriptor_(std::move(descriptor)), path_(std::move(path)) {}
  std::string PathOf(const std::string& relative) const { return path_ + "/" + relative; }

  Descriptor descriptor_;
  std::string path_;  // For messages.
};

// Reads a file or a pipe from its present position.
class FileSource final : public Source {
 public:
  explicit FileSource(File file) : file_(std::move(file)) {}
  size_t Read(std::span<char> into) override;

 private:
  File file_;
};

// The bytes of a file that nobody changes while it is open.
class FileBytes final : public RandomAccess {
 public:
  explicit FileBytes(File file) : file_(std::move(file)), size_(static_cast<uint64_t>(file_.Status().st_size)) {}

  uint64_t size() const override { return size_; }
  void ReadAt(uint64_t offset, std::span<char> into) const override { file_.ReadAt(offset, into); }
  int descriptor() const override { return file_.descriptor(); }

 private:
  File file_;
  uint64_t size_;
};

}  // namespace firn
