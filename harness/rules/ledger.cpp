#include "rules/ledger.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace texcheck::rules {
namespace {

constexpr std::size_t most_lately_freed = 256;

/// Where each level's texels are said to lie.
const unsigned char* pretended_start() {
  static const unsigned char start = 0;
  return &start;
}

}  // namespace

bool touch::meets(const touch& other) const {
  const auto reaches = [](const touch& one, const touch& into) {
    return std::ranges::any_of(one.some_of, [&](std::size_t byte) {
      return into.all_of ? into.all_of->holds(byte) : std::ranges::contains(into.some_of, byte);
    });
  };
  return reaches(*this, other) || reaches(other, *this);
}

draft::aside storage::as_aside() const {
  if (array) return {"array", array->text() + ", allocated", allocated_at};
  if (!pitched) return {"memory", fmt::format("{} bytes, allocated", memory.bytes), allocated_at};
  const auto [width, height, depth] = pitched->extent;
  return {"memory",
          fmt::format("{}{} rows of {} bytes, with a pitch of {}, allocated",
                      depth > 1 ? fmt::format("{} slices of ", depth) : "", height, width,
                      pitched->pitch),
          allocated_at};
}

draft::aside object::as_aside() const {
  std::string text =
      fmt::format("{} {} in linear memory", layout.size().width, type_name(layout.format()));
  if (layout.shape() == geometry::pitch2d) {
    text = fmt::format("{} x {} {} in pitched memory", layout.size().width, layout.size().height,
                       type_name(layout.format()));
  }
  return {request.sampling ? "texture" : "surface",
          (request.array ? request.array->text() : text) + ", created", created_at};
}

std::pair<storage*, std::size_t> object::byte_of(int level, int3 texel) const {
  const std::size_t offset =
      address_of(layout.view(level).at(texel)) - address_of(pretended_start());
  if (!request.array) return {over.get(), offset + (request.storage - over->memory.begin)};
  const unsigned first = request.seen_part().firstMipmapLevel;
  return {over->levels.empty() ? over.get() : over->levels[first + level].get(), offset};
}

std::shared_ptr<storage> ledger::storage_at(address pointer) const {
  const auto above = allocations.upper_bound(pointer);
  if (above == allocations.begin()) return nullptr;
  const auto& [begin, one] = *std::prev(above);
  return pointer - begin < one->memory.bytes ? one : nullptr;
}

std::shared_ptr<storage> ledger::array_named(address handle) const {
  const auto one = arrays.find(handle);
  return one == arrays.end() ? nullptr : one->second;
}

void ledger::add(const allocated& what) {
  const auto made =
      std::make_shared<storage>(storage{what.device, what.at, what.memory, what.pitched});
  // The host writes the other kinds unseen.
  if (what.memory.is != buffer::kind::device) made->written.add_all();
  made->unseen_before = unseen_work(*made);
  allocations[what.memory.begin] = made;
}

void ledger::add(const array_allocated& what) {
  const auto make = [&](address handle, const array_request& shape) {
    const auto made = std::make_shared<storage>(storage{what.device, what.at, {}, {}, shape});
    made->unseen_before = unseen_work(*made);
    return arrays[handle] = made;
  };
  const std::shared_ptr<storage> whole = make(what.handle, what.shape);
  whole->level_handles = what.levels;
  for (unsigned i = 0; i < what.levels.size(); ++i) {
    whole->levels.emplace_back(make(what.levels[i], what.shape.level(i)))->is_level = true;
  }
}

void ledger::add(const worked_unseen& what) {
  if (what.writes >= unseen::linear_memory) ++unseen_on_memory_;
  if (what.writes == unseen::anything) ++unseen_on_arrays_;
}

const object& ledger::add(const object_created& what) {
  const object_request& request = what.request;
  object made{request,
              what.at,
              request.array ? array_named(request.storage) : storage_at(request.storage),
              {},
              request.layout([](unsigned) { return pretended_start(); })};
  if (!made.over) {
    // It is over a __device__ variable or pageable memory, of which no event tells.
    made.over = std::make_shared<storage>(storage{what.device, {}, request.memory});
    made.over->written.add_all();
  }
  if (request.sampling) made.locator.emplace(made.layout, request.modelled());
  return objects.insert_or_assign({what.device, what.handle}, std::move(made)).first->second;
}

void ledger::end(const freed& what) {
  auto ending = arrays.extract(what.what);
  if (!ending) ending = allocations.extract(what.what);
  if (!ending) return;
  storage& one = *ending.mapped();
  for (const address level : one.level_handles) arrays.erase(level);
  for (const std::shared_ptr<storage>& level : one.levels) {
    level->freed_at = what.at;
    settle(*level);
  }
  one.freed_at = what.at;
  settle(one);
  one.written = {};
  one.touches.clear();
  if (!one.array) lately_freed.push_back(ending.mapped());
  if (lately_freed.size() > most_lately_freed) lately_freed.pop_front();
}

void ledger::end(const device_reset& what) {
  for (auto* table : {&allocations, &arrays}) {
    for (const auto& [where, one] : *table) {
      if (one->device == what.device) settle(*one);
    }
    std::erase_if(*table, [&](const auto& entry) { return entry.second->device == what.device; });
  }
  std::erase_if(objects, [&](const auto& entry) { return entry.first.first == what.device; });
}

void ledger::settle(storage& one) {
  // A copy that nothing told of may have shown the program's intent.
  if (unseen_on_arrays_ != 0 && may_have_unseen_writes(one)) one.suspicions.clear();
  for (const auto& [broken, suspicion] : std::exchange(one.suspicions, {})) found.add(suspicion);
}

}  // namespace texcheck::rules
