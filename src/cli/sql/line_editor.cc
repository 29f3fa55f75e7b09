#include "cli/sql/line_editor.h"

#include <histedit.h>
#include <langinfo.h>
#include <unistd.h>

#include <clocale>
#include <cwchar>
#include <filesystem>

#include "cli/sql/interrupts.h"
#include "platform/base/error.h"

namespace firn::cli {
namespace {

constexpr int kHistoryEntries = 1000;
constexpr auto kNotUtf8 = static_cast<size_t>(-1);

// The server speaks UTF-8, whatever the locale says.
void UseUtf8() {
  // NOLINTBEGIN(concurrency-mt-unsafe)
  std::setlocale(LC_CTYPE, "");
  if (std::string_view(nl_langinfo(CODESET)) != "UTF-8") std::setlocale(LC_CTYPE, "C.UTF-8");
  // NOLINTEND(concurrency-mt-unsafe)
}

// libedit's own reader misses a Ctrl-C that comes between two reads.
int ReadCharacter(EditLine* /*editor*/, wchar_t* character) {
  std::mbstate_t shift{};
  *character = 0;
  while (Interrupts::AwaitInput(STDIN_FILENO)) {
    char byte = 0;
    if (const ssize_t count = read(STDIN_FILENO, &byte, 1); count <= 0) return static_cast<int>(count);
    const size_t taken = std::mbrtowc(character, &byte, 1, &shift);
    if (taken <= 1) return 1;
    if (taken == kNotUtf8) shift = {};
  }
  return -1;
}

char* PromptOf(EditLine* editor) {
  void* prompt = nullptr;
  el_get(editor, EL_CLIENTDATA, &prompt);
  return static_cast<std::string*>(prompt)->data();
}

}  // namespace

struct LineEditor::State {
  std::optional<std::string> file;
  std::string prompt;
  std::unique_ptr<History, decltype(&history_end)> entries{history_init(), history_end};
  std::unique_ptr<EditLine, decltype(&el_end)> editor{el_init("firn", stdin, stderr, stderr), el_end};
};

LineEditor::LineEditor(std::optional<std::string> history_file) {
  UseUtf8();
  state_ = std::make_unique<State>(std::move(history_file));
  FIRN_CHECK(state_->entries && state_->editor);
  HistEvent event;
  history(state_->entries.get(), &event, H_SETSIZE, kHistoryEntries);
  history(state_->entries.get(), &event, H_SETUNIQUE, 1);
  if (state_->file) {
    std::error_code ignored;
    std::filesystem::create_directories(std::filesystem::path(*state_->file).parent_path(), ignored);
    history(state_->entries.get(), &event, H_LOAD, state_->file->c_str());
  }
  EditLine* editor = state_->editor.get();
  el_set(editor, EL_CLIENTDATA, &state_->prompt);
  el_set(editor, EL_PROMPT, PromptOf);
  el_set(editor, EL_EDITOR, "emacs");
  el_set(editor, EL_SIGNAL, 1);
  el_set(editor, EL_HIST, history, state_->entries.get());
  el_set(editor, EL_GETCFN, ReadCharacter);
  el_set(editor, EL_BIND, "^I", "ed-insert", nullptr);  // Or pasted SQL would lose its tabs.
  el_set(editor, EL_BIND, "^R", "em-inc-search-prev", nullptr);
  el_set(editor, EL_BIND, "^W", "ed-delete-prev-word", nullptr);
  el_set(editor, EL_BIND, "\\e[3~", "ed-delete-next-char", nullptr);
  el_source(editor, nullptr);
}

LineEditor::~LineEditor() = default;

LineEditor::Line LineEditor::Read(std::string prompt) {
  state_->prompt = std::move(prompt);
  const Interrupts interrupts;
  el_resize(state_->editor.get());
  // libedit would show the prompt first, and a Ctrl-D typed at once would be lost.
  el_set(state_->editor.get(), EL_PREP_TERM, 1);
  int count = 0;
  const char* text = el_gets(state_->editor.get(), &count);
  if (Interrupts::Seen()) return {Ending::kInterrupted};
  return text == nullptr ? Line{Ending::kEndOfInput} : Line{Ending::kEntered, text};
}

void LineEditor::Remember(const std::string& entry) {
  HistEvent event;
  history(state_->entries.get(), &event, H_ENTER, entry.c_str());
  if (state_->file) history(state_->entries.get(), &event, H_SAVE, state_->file->c_str());
}

}  // namespace firn::cli
