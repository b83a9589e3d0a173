#pragma once

#include "probe/image.hpp"

namespace texcheck::probe {

/// For the report, of a kernel whose module is not replaced.
std::string unrehearsed_since(const std::string& obstacle);

/// In one context, a module that the program keeps, and its rewritten copy beside it.
class stage {
 public:
  /// In the current context, with which the copy ends.
  stage(const image& code, CUmodule own);

  /// Null if it did not load.
  [[nodiscard]] CUmodule copy() const { return copy_; }
  /// Of that, fit for a launch with so much dynamic shared memory. Null if there is none.
  [[nodiscard]] CUfunction kernel_named(const std::string& symbol, unsigned shared_bytes) const;
  /// Gives the copy's variables the values of the program's.
  void follow_variables(const rehearsal_plan& of, CUstream stream) const;

 private:
  CUmodule own_, copy_ = nullptr;
};

}  // namespace texcheck::probe
