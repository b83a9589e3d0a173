// Catch2 matchers that hold a kernel's output against expected bits, or against the sampler.
#pragma once

#include <algorithm>
#include <catch2/matchers/catch_matchers_templated.hpp>
#include <functional>
#include <iterator>
#include <ostream>
#include <type_traits>
#include <utility>

#include "explain.hpp"

namespace texcheck {

/// A view of a kernel's output. Catch2 prints it as its length, and not as a million numbers.
template <class T>
struct result_view {
  const T* values;
  std::size_t count;

  friend std::ostream& operator<<(std::ostream& out, const result_view& view) {
    return out << view.count << " results";
  }
};

template <class Container>
auto results(const Container& values) {
  using value = std::remove_cv_t<std::remove_pointer_t<decltype(std::data(values))>>;
  return result_view<value>{std::data(values), std::size(values)};
}

namespace detail {

template <class T>
std::string value_text(const T& value) {
  if constexpr (std::is_class_v<T>) {
    std::string text;
    decltype(T::x) channels[texel::channels_in<T>()];
    std::memcpy(channels, &value, sizeof value);
    for (const auto channel : channels) text += (text.empty() ? "{" : ", ") + value_text(channel);
    return text + '}';
  } else {
    std::ostringstream text;
    text << std::setprecision(9) << +value;
    if constexpr (std::is_same_v<T, float>) text << " (" << hex(bits_of(value)) << ')';
    return text.str();
  }
}

template <class T>
bool same_bytes(const T& a, const T& b) {
  const auto* first = reinterpret_cast<const unsigned char*>(&a);
  return std::equal(first, first + sizeof a, reinterpret_cast<const unsigned char*>(&b));
}

/// `Source` says what result i should be, with `want<T>(i)`, and why, with `reason(i)`.
template <class Source>
class bit_matcher : public Catch::Matchers::MatcherGenericBase {
 public:
  bit_matcher(Source source, std::size_t count) : source_(std::move(source)), count_(count) {}

  template <class T>
  bool match(const result_view<T>& got) const {
    if (got.count != count_ || count_ == 0) {
      report_ =
          count_ == 0 ? "have nothing to be compared with" : "should be " + std::to_string(count_);
      return false;
    }
    std::size_t wrong = 0, first = 0, last = 0;
    for (std::size_t i = 0; i < count_; ++i) {
      if (same_bytes(got.values[i], source_.template want<T>(i))) continue;
      if (wrong++ == 0) first = i;
      last = i;
    }
    const auto line = [&](const char* which, std::size_t i) {
      return std::string("\n") + which + " at [" + std::to_string(i) + "]: got " +
             value_text(got.values[i]) + ", want " + value_text(source_.template want<T>(i));
    };
    report_ = wrong == 0 ? "match bit for bit"
                         : "have " + std::to_string(wrong) + " that differ" + line("first", first) +
                               line("last", last) + source_.reason(first);
    return wrong == 0;
  }

 private:
  [[nodiscard]] std::string describe() const override { return report_; }

  Source source_;
  std::size_t count_;
  mutable std::string report_;
};

template <class Value>
struct listed_values {
  const Value* values;

  template <class T>
  [[nodiscard]] T want(std::size_t i) const {
    static_assert(std::is_same_v<T, Value>,
                  "the results and the expected values must have one type");
    return values[i];
  }
  [[nodiscard]] static std::string reason(std::size_t /*i*/) { return ""; }
};

struct modelled_fetches {
  sampler model;
  std::function<request(std::size_t)> request_for;

  template <class T>
  [[nodiscard]] T want(std::size_t i) const {
    return model.fetch<T>(request_for(i));
  }
  [[nodiscard]] std::string reason(std::size_t i) const {
    return "\nthe first is " + explain(model, request_for(i));
  }
};

}  // namespace detail

/// `CHECK_THAT(results(got), same_bits_as(want))`. A NaN equals itself, and -0 is not 0.
template <class Container>
auto same_bits_as(const Container& want) {
  const auto view = results(want);
  using source =
      detail::listed_values<std::remove_cv_t<std::remove_pointer_t<decltype(view.values)>>>;
  return detail::bit_matcher<source>({view.values}, view.count);
}

/// Result i must be what the model returns for `request_for(i)`, for each i below `count`.
inline auto fetched_from(const sampler& model, std::size_t count,
                         std::function<request(std::size_t)> request_for) {
  return detail::bit_matcher<detail::modelled_fetches>({model, std::move(request_for)}, count);
}

}  // namespace texcheck
