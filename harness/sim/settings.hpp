// How texcheck sets up a process that is to run in the simulator.
#pragma once

namespace texcheck::sim {

/// The environment variable that says how many devices there are.
inline constexpr const char* devices_variable = "TEXCHECK_SIM_DEVICES";
inline constexpr int most_devices = 16;

}  // namespace texcheck::sim
