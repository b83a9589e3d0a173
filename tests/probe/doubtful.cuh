#pragma once

// ptxas fuses this quotient into the loop's subtraction, and the probe does not expect it to. It is
// a macro so that NVRTC can be given its text.
#define WALK_DOWN(value, dividend, steps)                                 \
  {                                                                       \
    const float step = __fdividef(dividend, 3.1f + fabsf(value));         \
    _Pragma("unroll 1") for (int k = 0; k < (steps); ++k)(value) -= step; \
  }
