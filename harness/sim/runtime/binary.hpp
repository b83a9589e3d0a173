#pragma once

#include <map>
#include <memory>
#include <string>

#include "sim/kernel/code.hpp"
#include "sim/kernel/program.hpp"
#include "sim/runtime/memory.hpp"

namespace texcheck::sim {

/// The device code that one source file registered. It is read when it is first needed.
class binary {
 public:
  explicit binary(const void* wrapper) : wrapper_(wrapper) {}

  /// These throw `unsupported` if there is no PTX or it lacks the name, and `ptx::error` if it is
  /// damaged.
  const kernel& kernel_named(const std::string& name, int device, address_space& memory);
  region variable_named(const std::string& name, int device, address_space& memory);

  /// After a reset, its variables start afresh.
  void forget(int device) { instances_.erase(device); }

 private:
  struct instance {
    placement variables;
    std::map<const ptx::function*, kernel> kernels;
  };

  const program::symbol& symbol_named(const std::string& name);
  instance& instance_on(int device, address_space& memory);

  const void* wrapper_;
  std::unique_ptr<program> program_;
  placement managed_;
  std::map<int, instance> instances_;
};

}  // namespace texcheck::sim
