#include "probe/rewrite/runs.hpp"

#include "probe/rewrite/instructions.hpp"

namespace texcheck::probe {
namespace {

constexpr std::size_t most_in_a_batch = 4;

bool is_arithmetic(const ptx::instruction& what) {
  return !has(what, "cc") &&
         is_one_of(what.opcode, {"add",  "sub",   "mul", "mad", "fma", "div",      "rem", "rcp",
                                 "sqrt", "rsqrt", "min", "max", "abs", "neg",      "cvt", "cvta",
                                 "mov",  "and",   "or",  "xor", "not", "shl",      "shr", "setp",
                                 "selp", "sin",   "cos", "ex2", "lg2", "copysign", "prmt"});
}

bool is_fixed(const ptx::instruction& what) { return what.guard || what.scope != 0; }

bool meet(const std::set<std::string_view>& some, const std::set<std::string_view>& others) {
  return std::ranges::any_of(some, [&](std::string_view one) { return others.contains(one); });
}

}  // namespace

void load_runs::add(const watched& load) {
  const std::string_view base = load.is.target->name;
  const bool may_join = !load.what->guard && load.is.reaches == sites::site::space::global;
  if (const auto open = open_.find(base); may_join && open != open_.end()) {
    const watched& first = all[open->second][0];
    const int bytes = load.is.summary.bytes;
    if (bytes <= first.is.summary.bytes &&
        (load.is.target->value - first.is.target->value) % bytes == 0) {
      all[open->second].push_back(load);
      return;
    }
  }
  if (may_join) open_[base] = all.size();
  all.push_back({load});
}

void load_runs::pass(const ptx::instruction& what, bool precedes_label) {
  if (precedes_label || ptx::transfers_control(what)) {
    open_.clear();
    shared_.clear();
  }
  for (const ptx::term& written : ptx::results_of(what)) {
    open_.erase(written.name);
    shared_.erase(written.name);
  }
}

fetch_batches::registers fetch_batches::registers_of(const ptx::instruction& what) {
  registers found;
  for (const ptx::operand& one : what.operands) {
    auto& names = &one == what.operands.data() ? found.written : found.read;
    for (const ptx::term& part : one.terms) names.insert(part.name);
    if (const auto& also = one.also) names.insert(also->name);
  }
  return found;
}

void fetch_batches::put_off(const ptx::instruction& what, registers used, std::string_view text) {
  into_->remove(text_of(what));
  (put_off_ += text) += '\n';
  pending_.read.merge(used.read);
  pending_.written.merge(used.written);
  latest_ = &what;
}

void fetch_batches::add(const watched& fetch) {
  const ptx::instruction& what = *fetch.what;
  const bool stays = is_fixed(what);
  const registers used = registers_of(what);
  if (stays || fetches_.size() == most_in_a_batch || meet(used.read, pending_.written)) close();
  if (stays) return into_->insert(what.start, before_fetches({&fetch, 1}));
  fetches_.push_back(fetch);
  put_off(what, used, text_of(what));
  after_fetches_ = put_off_.size();
}

void fetch_batches::add_store(const watched& store) {
  const ptx::instruction& what = *store.what;
  if (fetches_.empty() || is_fixed(what) || pending_.written.contains(store.is.target->name))
    return into_->insert(what.start, before_store(store));
  put_off_.insert(after_fetches_, before_store(store));
}

void fetch_batches::pass(const ptx::instruction& what, std::string_view instead) {
  const registers used = registers_of(what);
  const bool is_bound = meet(used.read, pending_.written) || meet(used.written, pending_.written) ||
                        meet(used.written, pending_.read);
  const bool is_movable = is_arithmetic(what) || (is_plain_load(what) && !is_bound);
  if (is_fixed(what) || !is_movable) close();
  if (is_bound && !fetches_.empty())
    return put_off(what, used, instead.empty() ? text_of(what) : instead);
  if (!instead.empty()) into_->replace(text_of(what), std::string(instead));
  latest_ = &what;
}

void fetch_batches::close() {
  if (fetches_.empty()) return;
  into_->append(text_of(*latest_).end(), '\n' + before_fetches(fetches_) + put_off_);
  fetches_.clear();
  put_off_.clear();
  pending_ = {};
}

}  // namespace texcheck::probe
