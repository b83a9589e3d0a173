#include "probe/rewrite/function.hpp"

#include <fmt/format.h>

#include "probe/rewrite/effects.hpp"
#include "probe/rewrite/instructions.hpp"
#include "probe/rewrite/runs.hpp"
#include "probe/rewrite/sums.hpp"
#include "ptx/error.hpp"

namespace texcheck::probe {
namespace {

using kind = rules::access_summary::kind;

class function_rewriter {
 public:
  function_rewriter(module_work& in, const ptx::function& code, site_table& table, bool borrows)
      : in_(&in), code_(&code), table_(&table), borrows_(borrows), batches_(in.changes) {}

  void run() {
    const sites::finder finder(*in_->file, *code_);
    const spelled_sums sums = spell_out_sums(*in_->file, *code_);
    std::set<std::size_t> targets;
    for (const auto& [name, at] : code_->labels) targets.insert(at);
    for (std::size_t i = 0; const ptx::instruction& what : code_->body) {
      const std::optional<sites::site> found = finder.at(what);
      if (found && found->summary.is == kind::fetch) {
        watch_fetch(what, *found);
      } else {
        found ? watch(what, *found) : pass(what);
        batches_.pass(what, instead_of(what, found, sums));
      }
      const bool precedes_label = targets.contains(++i);
      loads_.pass(what, precedes_label);
      if (precedes_label) batches_.close();
    }
    batches_.close();
    for (const std::vector<watched>& one : loads_.all) put_before(*one[0].what, before_loads(one));
    std::string top = fetches_ || stores_ || !loads_.all.empty() ? opening(fetches_) : "";
    if (borrows_)
      top += fmt::format(".reg .b32 {0}; ld.param.u32 {0}, [texcheck_caller];\n", caller_register);
    in_->changes.append(code_->opening_brace + 1, top + sums.declarations);
  }

 private:
  [[nodiscard]] std::string instead_of(const ptx::instruction& what,
                                       const std::optional<sites::site>& found,
                                       const spelled_sums& sums) const {
    if (const auto spelled = sums.texts.find(&what); spelled != sums.texts.end())
      return spelled->second;
    return is_rehearsal_ ? without_effect(what, found) : "";
  }

  void put_before(const ptx::instruction& what, std::string text) {
    in_->changes.insert(what.start, std::move(text));
  }

  [[nodiscard]] std::string next_number() const {
    return fmt::format("{}, {}", borrows_ ? caller_register : "0", table_->size());
  }

  /// Returns its number.
  std::string enter(const ptx::instruction& what, site_info one) {
    std::string number = next_number();
    if (const auto line = in_->file->user_line(what)) one.summary.where = {line->file, line->line};
    table_->push_back(std::move(one));
    return number;
  }

  /// Alike fetches of one line, as an unrolled loop has, would draw one finding. They share a site.
  void watch_fetch(const ptx::instruction& what, const sites::site& found) {
    const ptx::source_line at = in_->file->user_line(what).value_or(ptx::source_line{});
    std::string& number = fetch_numbers_[fmt::format("{} {} {} {}", what.spelling(),
                                                     found.summary.channels, at.line, at.file)];
    if (number.empty()) number = enter(what, {found.summary});
    batches_.add({&what, found, number});
    fetches_ = true;
  }

  [[nodiscard]] bool may_stray(const sites::site& one) const {
    const std::string_view base = one.target->name;
    const auto local = code_->variables.find({0, base});
    return one.reaches != sites::site::space::other && base != "%SP" &&
           !in_->variables.contains(base) &&
           (local == code_->variables.end() || local->second.in == ptx::space::reg);
  }

  void watch(const ptx::instruction& what, const sites::site& found) {
    const std::string_view base = found.target->name;
    const auto numbered = [&](site_info as) {
      return watched{&what, found, enter(what, std::move(as))};
    };
    if (found.summary.uses_handle() || may_stray(found)) {
      const watched one = numbered({found.summary});
      // The rules go by the order of a launch's fetches and stores.
      if (found.summary.writes()) fetch_numbers_.clear();
      if (found.summary.is == kind::load) return loads_.add(one);
      if (found.summary.uses_handle()) return put_before(what, before_surface_access(one));
      stores_ = true;
      batches_.add_store(one);
    } else if (has(what, "shared") && base.starts_with("%r") && loads_.is_first_through(base)) {
      put_before(what, before_shared_access(numbered({{}, true}), base.starts_with("%rd")));
    }
  }

  void pass(const ptx::instruction& what) {
    if (what.opcode == "trap")
      return put_before(what, before_trap({&what, {}, enter(what, {{}, true})}));
    const auto wanted = in_->borrowed.find(callee_of(what));
    if (wanted == in_->borrowed.end()) return note_unwatched(what);
    put_before(what, fmt::format("{{ .reg .b32 %tc_lent; .param .b32 tc_lent; add.u32 %tc_lent, {};"
                                 "st.param.b32 [tc_lent], %tc_lent;\n",
                                 next_number()));
    in_->put_first(callee_of(what), "tc_lent");
    in_->changes.append(text_of(what).end(), "}");
    for (const site_info& one : wanted->second) enter(what, one);
  }

  void note_unwatched(const ptx::instruction& what) {
    const std::string_view callee = callee_of(what);
    if (callee == "malloc" || (what.opcode == "cvta" && (has(what, "param") || has(what, "const"))))
      in_->facts->has_unlisted_memory = true;
    if (is_one_of(what.opcode, {"sust", "sured", "multimem"}) || has(what, "bulk") ||
        has(what, "store") || callee.contains("cudaLaunchDevice") || callee.contains("CDP")) {
      in_->facts->writes = rules::unseen::anything;
    }
  }

  module_work* in_;
  const ptx::function* code_;
  site_table* table_;
  bool borrows_, fetches_ = false, stores_ = false;
  bool is_rehearsal_ = in_->rehearsals != nullptr &&
                       !(code_->is_kernel && in_->rehearsals->find(code_->name)->second.stands_in);
  load_runs loads_;
  fetch_batches batches_;
  std::map<std::string, std::string> fetch_numbers_;
};

}  // namespace

void module_work::put_first(std::string_view name, const std::string& item) {
  const char* list = name.end() + std::strspn(name.end(), ", \t\r\n");
  if (*list != '(') throw ptx::error(std::string(name) + " has no list of parameters");
  const bool is_empty = list[1 + std::strspn(list + 1, " \t\r\n")] == ')';
  changes.insert(list + 1, is_empty ? item : item + ',');
}

void rewrite_function(module_work& in, const ptx::function& code, site_table& table, bool borrows) {
  function_rewriter(in, code, table, borrows).run();
}

}  // namespace texcheck::probe
