#include "course/exercise.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <optional>
#include <sstream>

#include "runner/error.hpp"
#include "runner/files.hpp"
#include "runner/text.hpp"

namespace texcheck::course {
namespace {

namespace fs = std::filesystem;
using runner::lines;
constexpr std::size_t none = std::string_view::npos;

/// Stands where something was taken out, so that a line with nothing else on it can go too.
constexpr char gap = '\0';

constexpr std::string_view introduction =
    "// This program has a mistake. Mend it, and leave its data and its checks as they are.\n";

bool is_word(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

/// The length of the comment, literal, name or number that `text` starts with, or else 1.
std::size_t token_length(std::string_view text) {
  const auto through = [&](std::string_view end, std::size_t from) {
    const std::size_t at = text.find(end, from);
    return at == none ? text.size() : at + end.size();
  };
  if (text.starts_with("//")) return std::min(text.find('\n'), text.size());
  if (text.starts_with("/*")) return through("*/", 2);
  if (const std::size_t open = text.starts_with("R\"") ? text.find('(') : none; open != none) {
    return through(fmt::format("){}\"", text.substr(2, open - 2)), open);
  }
  std::size_t length = 1;
  if (text[0] == '"' || text[0] == '\'') {
    while (length < text.size() && text[length] != text[0]) length += text[length] == '\\' ? 2 : 1;
    return std::min(length + 1, text.size());
  }
  const bool number = std::isdigit(static_cast<unsigned char>(text[0])) != 0;
  while (is_word(text[0]) && length < text.size() &&
         (is_word(text[length]) || (number && text[length] == '\''))) {
    ++length;
  }
  return length;
}

std::size_t statement_length(std::string_view text) {
  std::size_t length = 0;
  while (length < text.size() && text[length] != ';') length += token_length(text.substr(length));
  return std::min(length + 1, text.size());
}

std::string without_remarks(std::string_view text) {
  constexpr std::string_view attribute = "[[maybe_unused]] ";
  std::string kept;
  while (!text.empty()) {
    std::size_t length = token_length(text);
    if (text.starts_with("//") || text.starts_with("/*")) {
      kept += gap;
    } else if (text.starts_with(attribute)) {
      length = attribute.size();
    } else if (text.starts_with("texcheck::undefined(")) {
      length = statement_length(text);
      // As the body of an `if` or a loop, it has to leave a statement behind.
      const std::size_t last = kept.find_last_not_of(std::string{' ', '\n', gap});
      const bool is_body =
          last != none && (kept[last] == ')' || kept.substr(0, last + 1).ends_with(" else"));
      kept += is_body ? std::string("{}") : std::string{gap};
    } else {
      kept += text.substr(0, length);
    }
    text.remove_prefix(length);
  }
  return kept;
}

/// Whether a conditional holds, if it asks about one of the suite's own macros.
std::optional<bool> decide(const std::string& directive, const std::string& macro) {
  if (directive == "#if" || (macro != "FIXED" && macro != "TEXCHECK_LINKED")) return std::nullopt;
  return (macro == "TEXCHECK_LINKED") == (directive == "#ifdef");
}

lines chosen_branches(const lines& all) {
  lines kept;
  std::vector<std::optional<bool>> open;
  for (const std::string& line : all) {
    std::string code = line, directive, macro;
    std::erase(code, gap);
    std::istringstream(code) >> directive >> macro;
    const bool opens = directive == "#if" || directive == "#ifdef" || directive == "#ifndef";
    if (opens) open.push_back(decide(directive, macro));
    const std::optional<bool> innermost = open.empty() ? std::nullopt : open.back();
    const bool ours = innermost && (opens || directive == "#else" || directive == "#endif");
    if ((innermost && directive == "#elif") ||
        (!ours && directive.starts_with('#') && code.find("FIXED") != none)) {
      throw runner::error("a case may use only #ifdef FIXED and #ifndef FIXED, not: " + code);
    }
    if (!ours && !std::ranges::contains(open, std::optional(false))) kept.push_back(line);
    if (innermost && directive == "#else") open.back() = !*innermost;
    if (!open.empty() && directive == "#endif") open.pop_back();
  }
  return kept;
}

/// Leaves no odd blank line to show where something was.
lines closed_up(const lines& all) {
  lines kept;
  for (std::string line : all) {
    const bool had_gap = line.find(gap) != none;
    line.erase(line.find_last_not_of(std::string{' ', gap}) + 1);
    std::ranges::replace(line, gap, ' ');
    const bool after_blank = kept.empty() || kept.back().empty();
    if (line.empty() && (had_gap || after_blank || kept.back().ends_with('{'))) continue;
    if (!kept.empty() && after_blank && line == "}") kept.pop_back();
    kept.push_back(line);
  }
  if (!kept.empty() && kept.back().empty()) kept.pop_back();
  return kept;
}

void create_file(const fs::path& path, const std::string& text) {
  std::FILE* file = std::fopen(path.c_str(), "wxe");
  if (file != nullptr) {
    const bool written = std::fputs(text.c_str(), file) >= 0;
    if (std::fclose(file) == 0 && written) return;
  }
  const std::string cause = std::strerror(errno);
  if (file != nullptr) fs::remove(path);
  throw runner::error(fmt::format("cannot write {}: {}", path.string(), cause));
}

}  // namespace

std::string without_hints(std::string_view source) {
  const std::string code = without_remarks(runner::join_lines(runner::split_lines(source)));
  return runner::join_lines(closed_up(chosen_branches(runner::split(code, '\n'))));
}

source_files exercise_of(const fs::path& folder) {
  source_files files;
  for (const fs::path& file : fs::directory_iterator(folder)) {
    const fs::path kind = file.extension();
    if (kind == ".cu" || kind == ".cuh" || kind == ".hpp" || kind == ".h") {
      files[file.filename()] = without_hints(runner::read_file(file));
    }
  }
  files["case.cu"].insert(0, introduction);
  return files;
}

void write_exercise(const source_files& files, const fs::path& folder) {
  std::error_code cause;
  create_directories(folder, cause);
  if (cause) {
    throw runner::error(
        fmt::format("cannot make the folder '{}': {}", folder.string(), cause.message()));
  }
  for (const auto& [name, text] : files) {
    const fs::path path = folder / name;
    if (exists(symlink_status(path))) {
      throw runner::error(fmt::format(
          "{} is there already, so nothing was written: name another folder", path.string()));
    }
  }
  for (const auto& [name, text] : files) create_file(folder / name, text);
}

}  // namespace texcheck::course
