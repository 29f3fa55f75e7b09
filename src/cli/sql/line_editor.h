#pragma once

#include <memory>
#include <optional>
#include <string>

namespace firn::cli {

// Reads lines from the terminal, with editing and a history.
class LineEditor {
 public:
  enum class Ending { kEntered, kInterrupted, kEndOfInput };
  struct Line {
    Ending ending;
    std::string text;  // With its newline.
  };

  // Without a file, the history lasts as long as the process.
  explicit LineEditor(std::optional<std::string> history_file);
  ~LineEditor();

  Line Read(std::string prompt);
  void Remember(const std::string& entry);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace firn::cli
