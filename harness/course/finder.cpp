#include "course/finder.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <cstring>
#include <map>
#include <set>

#include "checker/exemption.hpp"
#include "rules/rule.hpp"
#include "runner/error.hpp"
#include "runner/files.hpp"
#include "runner/select.hpp"
#include "runner/text.hpp"

namespace texcheck::course {
namespace {

namespace fs = std::filesystem;
using runner::case_info;
using runner::is_number;
using runner::lines;

/// Two words in the query's order count for this much of a single word, on top of each.
constexpr double pair_weight = 0.5;
/// A word in a lesson's explanation says less than one in its symptoms.
constexpr double body_weight = 0.4;
/// Lessons that score less than this share of the best are not worth naming.
constexpr double worth_naming = 0.5;
constexpr std::size_t most_named = 6;
/// A long query is understood if one lesson's summary has this many of its words.
constexpr std::size_t enough_words = 4;

/// What comes with an error and says nothing of its cause. These calls only pass an error on.
constexpr std::string_view error_fillers =
    "cuda cudaError error code status failed returned returns cudaDeviceSynchronize "
    "cudaStreamSynchronize cudaEventSynchronize cudaGetLastError cudaPeekAtLastError";

/// In lower case, with a space before and after each run of letters, digits and `also`.
std::string spaced(std::string_view text, std::string_view also = "") {
  std::string out = " ";
  for (const unsigned char c : text) {
    if (std::isalnum(c) != 0 || also.contains(static_cast<char>(c))) {
      out += static_cast<char>(std::tolower(c));
    } else if (out.back() != ' ') {
      out += ' ';
    }
  }
  return out.back() == ' ' ? out : out + ' ';
}

bool erase_all(std::string& text, const std::string& words) {
  const bool present = text.contains(words);
  while (text.contains(words)) text.replace(text.find(words), words.size(), " ");
  return present;
}

/// The error that a query names, or 0. What named it is taken out of the query.
int take_error(std::string& query, std::span<const cuda_error> errors) {
  for (const cuda_error& one : errors) {
    std::string rest = spaced(query);
    bool named = false;
    for (const std::string& spelling : one.spellings) named |= erase_all(rest, spaced(spelling));
    named |= erase_all(rest, spaced(one.spellings.at(0).substr(std::strlen("cudaError"))));
    // A small number is more often a size or an index.
    const std::string number = fmt::format(" {} ", one.number);
    named |= rest == number || (one.number >= 700 && rest.contains(number));
    for (const char* before : {" error", " code", " status", " cudaerror"})
      named |= rest.contains(before + number);
    if (!named) continue;
    erase_all(rest, number);
    for (const std::string& word : runner::split(error_fillers, ' ')) erase_all(rest, spaced(word));
    // The other words keep their capitals, which mark the parts of a name.
    std::ranges::replace_if(query, [](unsigned char c) { return std::isalnum(c) == 0; }, ' ');
    lines kept = runner::split(query, ' ');
    std::erase_if(kept, [&](const std::string& word) { return !rest.contains(spaced(word)); });
    query = fmt::format("{}", fmt::join(kept, " "));
    return one.number;
  }
  return 0;
}

std::vector<node> lessons_of(const fs::path& folder, std::span<const case_info> cases) {
  std::vector<node> lessons;
  for (const case_info& info : cases) {
    const fs::path file = folder / info.id / "README.md";
    lessons.push_back(exists(file) ? parse_markdown(runner::read_file(file)) : node{});
  }
  return lessons;
}

lines row_texts(const symptom_index& index) {
  lines texts;
  for (const symptom& row : index.symptoms) texts.push_back(row.text);
  return texts;
}

lines summary_texts(std::span<const case_info> cases, std::span<const node> lessons,
                    const symptom_index& index) {
  lines texts;
  for (std::size_t i = 0; const case_info& info : cases) {
    std::string& text = texts.emplace_back(info.id + ' ' + info.title);
    if (const auto prose = lessons[i++].all(part::paragraph); !prose.empty())
      text += ' ' + prose[0]->text();
    for (const symptom& row : index.symptoms) {
      if (row.lesson == info.id) text += ' ' + row.text;
    }
  }
  return texts;
}

lines body_texts(std::span<const node> lessons) {
  lines texts;
  for (const node& lesson : lessons) texts.push_back(lesson.text());
  return texts;
}

std::vector<double> fit(const text_index& texts, const lines& terms) {
  const std::set<std::string> singles(std::from_range, terms);
  std::set<std::string> pairs;
  for (std::size_t i = 1; i < terms.size(); ++i) pairs.insert(terms[i - 1] + ' ' + terms[i]);
  std::vector<double> scores = texts.scores(lines(std::from_range, singles));
  const std::vector<double> in_order = texts.scores(lines(std::from_range, pairs));
  for (std::size_t i = 0; i < scores.size(); ++i) scores[i] += pair_weight * in_order[i];
  return scores;
}

void add_once(std::vector<match>& found, const match& one) {
  if (!std::ranges::contains(found, one.lesson, &match::lesson)) found.push_back(one);
}

std::string nearest_names(const std::string& query, std::span<const case_info> cases,
                          std::span<const cuda_error> errors) {
  lines names;
  if (is_number(query) || spaced(query, "_").starts_with(" cudaerror") ||
      spaced(query).starts_with(" cuda error ")) {
    for (const cuda_error& one : errors)
      names.push_back(fmt::format("{} ({})", one.spellings.at(0), one.number));
    return fmt::format("There are lessons on these errors: {}", fmt::join(names, ", "));
  }
  const std::string start = query.substr(0, 100);
  names = runner::nearest(start, cases);
  return fmt::format("The nearest cases are {}, and the nearest rule is {}", fmt::join(names, ", "),
                     checker::nearest_rule(start));
}

}  // namespace

finder::finder(const fs::path& folder)
    : cases_(runner::find_cases(folder)),
      lessons_(lessons_of(folder, cases_)),
      index_(read_symptoms(
          parse_markdown(runner::read_file(folder.parent_path() / "docs/symptoms.md")))),
      rows_(row_texts(index_)),
      summaries_(summary_texts(cases_, lessons_, index_)),
      bodies_(body_texts(lessons_)) {}

std::vector<match> finder::find(const std::string& query) const {
  if (std::vector<match> named = by_name(query); !named.empty()) return named;
  std::string rest = query;
  const int error = take_error(rest, index_.errors);
  const lines terms = terms_of(rest);
  std::vector<match> found;
  if (error != 0 || understands(query)) {
    found = by_index(terms, error);
    for (const match& one : by_words(terms, error)) {
      if (found.size() < most_named) add_once(found, one);
    }
  }
  if (error != 0) {
    for (const match& one : by_index({}, error)) add_once(found, one);
    // The index may not know every way to an error.
    if (const std::vector<match> any = by_words(terms, 0); !any.empty()) add_once(found, any[0]);
  }
  if (!found.empty()) return found;
  throw runner::error(fmt::format("no lesson fits '{}'. {}", runner::printable({query})[0],
                                  nearest_names(query, cases_, index_.errors)));
}

bool finder::understands(const std::string& query) const {
  lines terms = terms_of(query);
  std::erase(terms, "not");
  const std::size_t known = std::ranges::max(summaries_.counts(terms));
  if (known == 0 || is_number(query)) return false;
  // One word is meant as a name, and all of it must be known. A sentence may have words to spare.
  return query.contains(" ") ? known >= enough_words || 3 * known >= terms.size()
                             : known == terms.size();
}

std::vector<match> finder::by_name(const std::string& query) const {
  const std::string whole = spaced(query, "-"), path = spaced(query, "-/");
  std::vector<match> found;
  for (const case_info& info : cases_) {
    const bool in_path = path.contains(' ' + info.id + ' ') || path.contains('/' + info.id + ' ') ||
                         path.contains("cases/" + info.id + '/');
    if (in_path || whole == ' ' + info.name() + ' ') found.push_back({info.id});
  }
  for (const rules::rule_info& rule : rules::all_rules()) {
    const std::string id(rule.id);
    if (whole != ' ' + id + ' ' && !query.contains('[' + id + ']')) continue;
    const std::string why = fmt::format("rule {}: {}", id, rule.summary);
    add_once(found, {std::string(rule.lesson), why});
    for (const case_info& info : cases_) {
      if (info.findings && info.findings->contains(id)) add_once(found, {info.id, info.title});
    }
  }
  return found;
}

std::vector<match> finder::by_index(const lines& terms, int error) const {
  const std::vector<std::size_t> counts = rows_.counts(terms);
  std::vector<match> found;
  for (std::size_t i = 0; i < counts.size(); ++i) {
    const symptom& row = index_.symptoms[i];
    if (counts[i] == terms.size() && (error == 0 || row.error == error))
      add_once(found, {row.lesson, row.text});
  }
  return found;
}

std::vector<match> finder::by_words(const lines& terms, int error) const {
  const std::vector<double> rows = fit(rows_, terms), summaries = fit(summaries_, terms),
                            bodies = fit(bodies_, terms);
  std::multimap<double, match, std::greater<>> ranked;
  for (std::size_t i = 0; i < cases_.size(); ++i) {
    match one{cases_[i].id, cases_[i].title};
    double best_row = 0;
    bool gives_error = false;
    for (std::size_t r = 0; r < rows.size(); ++r) {
      const symptom& row = index_.symptoms[r];
      if (row.lesson != one.lesson) continue;
      gives_error |= row.error == error;
      if (rows[r] > best_row) one.why = row.text;
      best_row = std::max(best_row, rows[r]);
    }
    const double score = best_row + summaries[i] + body_weight * bodies[i];
    if (score > 0 && (error == 0 || gives_error)) ranked.emplace(score, one);
  }
  std::vector<match> found;
  for (const auto& [score, one] : ranked) {
    if (score > worth_naming * ranked.begin()->first) found.push_back(one);
  }
  return found;
}

}  // namespace texcheck::course
