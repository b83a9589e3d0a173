#include "runner/environment.hpp"

#include <unistd.h>

#include <cstdlib>
#include <string_view>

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

}  // namespace

exec_form::exec_form(const command& what)
    : arguments_(what.arguments),
      entries_(environment_of(what)),
      argument_pointers_(pointers_to(arguments_)),
      entry_pointers_(pointers_to(entries_)) {}

std::string prepended(const char* variable, const std::string& first) {
  const char* rest = std::getenv(variable);
  return rest == nullptr || *rest == '\0' ? first : first + ':' + rest;
}

}  // namespace texcheck::runner
