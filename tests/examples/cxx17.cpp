// The public headers must compile as C++17, which is nvcc's default, and without nvcc.
#include <texcheck/batch.hpp>
#include <texcheck/case.hpp>
#include <texcheck/explain.hpp>
#include <texcheck/matchers.hpp>
#include <texcheck/surface.hpp>

template void texcheck::tex2D_batch(const sampler&, const float*, const float*, std::size_t,
                                    float4*);
