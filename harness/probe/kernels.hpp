// From the handle that a program launches to the code behind it, made ready in a context.
#pragma once

#include "probe/session.hpp"

namespace texcheck::probe {

/// A graph may hold any kernel, so all that has been loaded is made ready. `in` must be current.
void connect_images(session& all, context& in);
/// As the program unloads it.
void disconnect_image(session& all, const image& code);

/// These take a CUkernel too. The image is null where the probe cannot tell.
std::shared_ptr<const image> image_behind(session& all, CUfunction function);
std::shared_ptr<const kernel> kernel_of(session& all, CUfunction function, const char* symbol);
int attribute_of(session& all, CUfunction function, CUfunction_attribute which);

/// Tells the report, if a graph that holds this kernel runs it without checks.
void note_in_a_graph(session& all, const kernel& which);

class made_current {
 public:
  explicit made_current(const context& one) { MUST(cuCtxPushCurrent, one.handle); }
  made_current(const made_current&) = delete;
  made_current& operator=(const made_current&) = delete;
  ~made_current() { DRIVER(cuCtxPopCurrent)(nullptr); }
};

}  // namespace texcheck::probe
