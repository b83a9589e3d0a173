// What is read from the heap's headers, against what malloc says.
#include "rules/host_heap.hpp"

#include <malloc.h>

#include <catch2/catch_test_macros.hpp>
#include <random>
#include <vector>

using namespace texcheck::rules;

TEST_CASE("a block of the host's heap has malloc's size, and no place inside one is a block") {
  if (const std::vector<char> some(1); mallinfo2().arena == 0) SKIP("malloc is not glibc's");
  std::mt19937 random(11);
  host_heap heap;
  std::vector<std::vector<address>> blocks(64);
  for (int round = 0; round < 2000; ++round) {
    std::vector<address>& one = blocks[random() % blocks.size()];
    const address like_a_header = 33 + 16 * (random() % 4);
    // The first is large enough to get a mapping of its own.
    one = std::vector(round == 0 ? 5 << 20 : 4 + random() % (4 << random() % 12), like_a_header);
    const address at = address_of(one.data());
    REQUIRE(heap.apparent_bytes(at) == malloc_usable_size(one.data()));
    REQUIRE(heap.confirm(at));
    const address inside = address_of(&one[1 + random() % (one.size() - 1)]);
    REQUIRE((!heap.apparent_bytes(inside) || !heap.confirm(inside)));
  }
}
