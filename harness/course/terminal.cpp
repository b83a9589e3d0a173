#include "course/terminal.hpp"

#include <fmt/color.h>
#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "course/symptoms.hpp"

namespace texcheck::course {
namespace {

namespace fs = std::filesystem;
using runner::lines;

/// Text that may hold colour codes, and the columns that it takes.
struct word {
  std::string text;
  std::size_t width = 0;

  void append(const word& more) {
    text += more.text;
    width += more.width;
  }
};
using words = std::vector<word>;

std::size_t width_of(std::string_view utf8) {
  return std::ranges::count_if(utf8, [](unsigned char c) { return (c & 0xC0) != 0x80; });
}

/// At least one line.
words wrap(const words& all, std::size_t width) {
  words rows(1);
  for (const word& one : all) {
    if (one.width == 0) continue;
    if (rows.back().width > 0 && rows.back().width + 1 + one.width > width) rows.emplace_back();
    if (rows.back().width > 0) rows.back().append({" ", 1});
    rows.back().append(one);
  }
  return rows;
}

/// Takes from the widest columns until the table fits, but splits no word.
std::vector<std::size_t> column_widths(const std::vector<std::vector<words>>& rows,
                                       std::size_t room) {
  std::vector<std::size_t> widths(rows.at(0).size()), least(widths.size());
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      widths.at(i) = std::max(widths.at(i), wrap(row[i], std::string::npos)[0].width);
      for (const word& one : row[i]) least[i] = std::max(least[i], one.width);
    }
  }
  while (std::reduce(widths.begin(), widths.end()) + 2 * (widths.size() - 1) > room) {
    std::size_t* widest = nullptr;
    for (std::size_t i = 0; i < widths.size(); ++i) {
      if (widths[i] > least[i] && (widest == nullptr || widths[i] > *widest)) widest = &widths[i];
    }
    if (widest == nullptr) break;
    --*widest;
  }
  return widths;
}

void append(lines& to, const lines& more, const std::string& first, const std::string& later) {
  for (std::size_t i = 0; i < more.size(); ++i) {
    to.push_back(more[i].empty() ? "" : (i == 0 ? first : later) + more[i]);
  }
}

// NOLINTBEGIN(misc-no-recursion): a page is a shallow tree
struct renderer {
  fs::path folder;
  bool colour;

  [[nodiscard]] word paint(std::string text, fmt::text_style style) const {
    std::ranges::replace_if(text, [](unsigned char c) { return c < ' ' || c == 0x7F; }, ' ');
    return {colour && !text.empty() ? fmt::format(style, "{}", text) : text, width_of(text)};
  }

  void add_text(words& to, const std::string& text, fmt::text_style style) const {
    for (const std::string& piece : runner::split(text + ' ', ' ')) {
      to.back().append(paint(piece, style));
      to.emplace_back();
    }
    to.pop_back();
  }

  /// What to type or open to follow a link. Nothing, if its text says that already.
  [[nodiscard]] std::string way_to(const node& link) const {
    if (link.target.contains("://")) return link.target;
    const std::string name = link.target.substr(0, link.target.find('#'));
    const fs::path file = (folder / name).lexically_normal();
    if (const std::string id = lesson_at(file); !id.empty()) {
      return link.text() == id ? "" : "texcheck explain " + id;
    }
    std::error_code absent;
    return !name.empty() && exists(file, absent) ? file.string() : "";
  }

  void add_inline(words& to, const node& one, fmt::text_style style) const {
    if (one.is == part::code) {
      const fmt::text_style cyan =
          style.has_foreground() ? style : style | fg(fmt::terminal_color::cyan);
      add_text(to, colour ? one.literal : '`' + one.literal + '`', cyan);
      return;
    }
    add_text(to, one.literal, style);
    if (one.is == part::image) add_text(to, "Figure: ", fmt::emphasis::bold);
    if (one.is == part::emphasis) style |= fmt::emphasis::bold;
    if (one.is == part::link) style |= fmt::emphasis::underline;
    for (const node& child : one.children) add_inline(to, child, style);
    if (one.is != part::link && one.is != part::image) return;
    if (const std::string way = way_to(one); !way.empty()) {
      to.push_back(paint('(' + way + ')', fmt::emphasis::faint));
    }
  }

  [[nodiscard]] words words_of(const node& one, fmt::text_style style = {}) const {
    words all(1);
    add_inline(all, one, style);
    return all;
  }

  [[nodiscard]] lines prose(const node& one, std::size_t width) const {
    lines out;
    for (const word& row : wrap(words_of(one), width)) out.push_back(row.text);
    return out;
  }

  [[nodiscard]] lines heading(const node& one, std::size_t width) const {
    const node plain{part::text, one.text()};
    lines out = prose(plain, width);
    for (std::string& line : out)
      line = paint(line, fmt::emphasis::bold | fg(fmt::terminal_color::yellow)).text;
    if (!colour) out.emplace_back(std::min(width_of(plain.literal), width), '-');
    return out;
  }

  [[nodiscard]] lines code(const node& one) const {
    lines out;
    for (const std::string& line : runner::split(one.literal, '\n')) {
      fmt::text_style style;
      if (one.target == "diff" && line.starts_with('-')) style = fg(fmt::terminal_color::red);
      if (one.target == "diff" && line.starts_with('+')) style = fg(fmt::terminal_color::green);
      if (one.target == "diff" && line.starts_with('@')) style = fmt::emphasis::faint;
      out.push_back(line.empty() ? "" : "  " + paint(line, style).text);
    }
    return out;
  }

  [[nodiscard]] lines table(const node& one, std::size_t width) const {
    std::vector<std::vector<words>> rows;
    for (const node& row : one.children) {
      const fmt::text_style style = rows.empty() ? fmt::emphasis::bold : fmt::text_style{};
      rows.emplace_back();
      for (const node& cell : row.children) rows.back().push_back(words_of(cell, style));
    }
    const std::vector<std::size_t> widths = column_widths(rows, width - 2);
    std::vector<words> rule;
    rule.reserve(widths.size());
    for (const std::size_t dashes : widths) {
      rule.push_back({paint(std::string(dashes, '-'), fmt::emphasis::faint)});
    }
    rows.insert(rows.begin() + 1, rule);

    lines out;
    for (const auto& row : rows) {
      words across;
      std::size_t column = 2;
      for (std::size_t i = 0; i < row.size(); column += widths[i++] + 2) {
        const words cell = wrap(row[i], widths[i]);
        across.resize(std::max(across.size(), cell.size()));
        for (std::size_t y = 0; y < cell.size() && cell[y].width > 0; ++y) {
          across[y].append(paint(std::string(column - across[y].width, ' '), {}));
          across[y].append(cell[y]);
        }
      }
      for (const word& line : across) out.push_back(line.text);
    }
    return out;
  }

  [[nodiscard]] lines list(const node& one, std::size_t width) const {
    lines out;
    for (std::size_t i = 0; i < one.children.size(); ++i) {
      const std::string mark = one.is == part::bullet_list ? "- " : fmt::format("{}. ", i + 1);
      append(out, block(one.children[i], width - mark.size()), mark, std::string(mark.size(), ' '));
    }
    return out;
  }

  [[nodiscard]] lines block(const node& one, std::size_t width) const {
    width = std::max<std::size_t>(width, 20);
    if (one.is == part::heading) return heading(one, width);
    if (one.is == part::paragraph) return prose(one, width);
    if (one.is == part::code_block) return code(one);
    if (one.is == part::table) return table(one, width);
    if (one.is == part::bullet_list || one.is == part::numbered_list) return list(one, width);
    const std::string margin = one.is == part::quote ? "> " : "";
    lines out;
    for (const node& child : one.children) {
      const lines more = block(child, width - margin.size());
      if (!out.empty() && !more.empty()) out.emplace_back();
      append(out, more, margin, margin);
    }
    return out;
  }
};
// NOLINTEND(misc-no-recursion)

}  // namespace

lines render(const node& page, const fs::path& folder, const screen& on) {
  return renderer{folder, on.colour}.block(page, on.width);
}

}  // namespace texcheck::course
