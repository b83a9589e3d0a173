#include "sim/api/call.hpp"

#include "ptx/error.hpp"
#include "rules/calls/objection.hpp"

namespace texcheck::sim {
namespace {

struct guarded_machine {
  std::mutex mutex;
  machine state;
};

guarded_machine& the_machine() {
  static auto* const one = new guarded_machine;
  return *one;
}

[[noreturn]] void give_up(const std::string& cause) {
  report::halt_process({cause, report::place_of(report::take_backtrace())});
}

}  // namespace

locked_machine::locked_machine() : lock_(the_machine().mutex), machine_(&the_machine().state) {
  this_thread().in_call = true;
}

locked_machine::~locked_machine() { this_thread().in_call = false; }

cudaError_t status_of_exception() {
  try {
    throw;
  } catch (const failure& refused) {
    return refused.status;
  } catch (const rules::objection& refused) {
    return refused.status;
  } catch (const std::bad_alloc&) {
    return cudaErrorMemoryAllocation;
  } catch (const ptx::error& why) {
    give_up(std::string("the program's device code cannot be read: ") + why.what());
  } catch (const std::exception& why) {
    give_up(why.what());
  }
}

void note_call() {
  static bool announced = false;
  if (!std::exchange(announced, true)) report::announce_process();
}

}  // namespace texcheck::sim
