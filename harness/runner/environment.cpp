#include "runner/environment.hpp"

#include <unistd.h>

#include <cstdlib>
#include <string_view>

#include "runner/error.hpp"

namespace texcheck::runner {
namespace {

std::vector<std::string> environment_of(const command& what) {
  std::vector<std::string> entries;
  for (char* const* entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const std::string name(text.substr(0, text.find('=')));
    if (!what.environment.contains(name)) entries.emplace_back(text);
  }
  for (const auto& [name, value] : what.environment) {
    if (value) entries.push_back(name + '=' + *value);
  }
  return entries;
}

std::vector<char*> pointers_to(std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1);
  for (std::size_t i = 0; i < strings.size(); ++i) pointers[i] = strings[i].data();
  return pointers;
}

std::string prepended(const char* variable, const std::string& first) {
  const char* rest = std::getenv(variable);
  return rest == nullptr || *rest == '\0' ? first : first + ':' + rest;
}

}  // namespace

exec_form::exec_form(const command& what)
    : arguments_(what.arguments),
      entries_(environment_of(what)),
      argument_pointers_(pointers_to(arguments_)),
      entry_pointers_(pointers_to(entries_)) {}

environment_changes preloading(const std::filesystem::path& library) {
  const std::string folder = library.parent_path();
  if (folder.find_first_of(":;") != std::string::npos) {
    throw error("the loader cannot take a library from " + folder +
                ", which has a colon or a semicolon in it: move texcheck");
  }
  // LD_PRELOAD, unlike LD_LIBRARY_PATH, cannot hold a space, and must then leave the folder to
  // that.
  const bool has_space = folder.contains(' ');
  std::string preloaded = has_space ? library.filename() : library;
  std::string asan_options = "verify_asan_link_order=0";
  if (!std::string_view(TEXCHECK_SANITIZER_RUNTIME).empty()) {
    preloaded.insert(0, TEXCHECK_SANITIZER_RUNTIME ":");
    // The program's own leaks and crashes are not texcheck's.
    asan_options += ":detect_leaks=0:handle_segv=0";
  }
  return {{"LD_LIBRARY_PATH", prepended("LD_LIBRARY_PATH", folder)},
          {"LD_PRELOAD", prepended("LD_PRELOAD", preloaded)},
          {"ASAN_OPTIONS", prepended("ASAN_OPTIONS", asan_options)}};
}

}  // namespace texcheck::runner
