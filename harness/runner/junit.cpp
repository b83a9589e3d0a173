#include "runner/junit.hpp"

#include <fmt/format.h>

#include <pugixml.hpp>

namespace texcheck::runner {
namespace {

void set_time(pugi::xml_node node, seconds time) {
  node.append_attribute("time") = fmt::format("{:.3f}", time.count()).c_str();
}

void add_test(pugi::xml_node suite, const result& one) {
  pugi::xml_node test = suite.append_child("testcase");
  test.append_attribute("classname") = one.what.of.topic().c_str();
  test.append_attribute("name") = one.what.id().c_str();
  set_time(test, one.time);
  const std::string details = join_lines(one.details);
  if (one.state == status::failed || one.state == status::skipped) {
    pugi::xml_node note = test.append_child(one.state == status::failed ? "failure" : "skipped");
    note.append_attribute("message") = one.summary.c_str();
    if (!details.empty()) note.text() = details.c_str();
  } else {
    test.append_child("system-out").text() = (one.summary + '\n' + details).c_str();
  }
}

}  // namespace

void write_junit(std::ostream& out, std::span<const result> results, const std::string& backend,
                 seconds time) {
  pugi::xml_document document;
  pugi::xml_node suite = document.append_child("testsuites").append_child("testsuite");
  suite.append_attribute("name") = "texcheck";
  suite.append_attribute("tests") = results.size();
  suite.append_attribute("failures") = count(results, status::failed);
  suite.append_attribute("errors") = 0;
  suite.append_attribute("skipped") = count(results, status::skipped);
  set_time(suite, time);
  pugi::xml_node property = suite.append_child("properties").append_child("property");
  property.append_attribute("name") = "backend";
  property.append_attribute("value") = backend.c_str();
  for (const result& one : results) add_test(suite, one);
  document.save(out, "  ");
}

}  // namespace texcheck::runner
