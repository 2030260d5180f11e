// seamline(1), in the macros of man(7).
#include <fmt/format.h>

#include <map>

#include "app/cli/reference/reference.h"

namespace seamline::cli {
namespace {

constexpr std::string_view kHead = R"(.\" -*- coding: utf-8 -*-
.TH SEAMLINE 1 "" "Seamline )" SEAMLINE_VERSION R"(" "User Commands"
.ad l
.nh
.SH NAME
seamline \- stitch multi-camera and dual-fisheye video into 360\[de] panoramas
.SH SYNOPSIS
.B seamline
.RI [ OPTION ...]
.RI [ PROJECT " | " FILE ...]
.br
.B seamline
.I COMMAND
.RI [ OPTION ...]
.IR FILE ...
.SH DESCRIPTION
Seamline syncs, calibrates, levels and colour-matches the cameras of a rig, routes the seams between them,
and exports or streams the panorama.
It runs on an NVIDIA GPU where there is one, and on the CPU otherwise.
.PP
Without a command it opens the studio.
A command needs no display, and takes
.BR \-\-help .
Defaults are in brackets.
)";

constexpr std::string_view kTail = R"(.SH EXIT STATUS
0 when done, 1 on failure, 2 for a wrong call.
.SH ENVIRONMENT
.TP
.B XDG_CONFIG_HOME
Stands for
.I \[ti]/.config
below.
.TP
.B SSL_CERT_FILE
The authorities to trust for https and rtmps, in place of the system's.
.SH FILES
.TP
.I \[ti]/.config/seamline
The studio's preferences, your own presets, and the passwords and keys of live addresses.
.SH SEE ALSO
The full manual starts at
.IR share/doc/seamline/README.md ,
under the prefix of the installation, such as
.IR /usr .
)";

/// Text that means nothing to roff, on one line.
std::string escaped(std::string text) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 6> kEscapes{
      {{"\\", "\\e"}, {"\n", " "}, {"-", "\\-"}, {"`", "\\[ga]"}, {"~", "\\[ti]"}, {"°", "\\[de]"}}};
  for (const auto& [from, to] : kEscapes) text = replaced(text, from, to);
  return "\\&" + text;
}

std::string entry(const std::string& term, const std::string& help) {
  return fmt::format(".TP\n{}\n{}\n", term, escaped(help));
}

std::string call_of(const Option& option) {
  std::string name = fmt::format("\\fB{}\\fR", escaped(replaced(option.name, ",", ", ")));
  if (option.value_name.empty()) return name;
  return fmt::format("{} \\fI{}\\fR{}", name, escaped(option.value_name), option.many ? "..." : "");
}

std::string entries_of(const OptionGroup& group) {
  std::string text;
  for (const Option& option : group.options) text += entry(call_of(option), option.help);
  return text;
}

std::string synopsis_of(const Command& command) {
  std::string files =
      fmt::format("\\fI{}\\fR{}", escaped(command.files_name), command.many_files ? "..." : "");
  std::string text = fmt::format("\\fBseamline {}\\fR {}", escaped(command.name),
                                 command.needs_file ? files : '[' + files + ']');
  for (const OptionGroup& group : command.groups) {
    for (const Option& option : group.options) {
      if (option.required)
        text +=
            ' ' + call_of({split(option.name, ",").front(), option.value_name, {}, {}, true, option.many});
    }
  }
  return command.groups.empty() ? text : text + " [\\fIOPTION\\fR...]";
}

}  // namespace

std::string manual_page(std::span<const Command> commands) {
  std::string page = std::string(kHead) + entries_of(studio_call().groups.front()) + ".SH COMMANDS\n";
  for (const Command& command : commands) page += entry(".B " + escaped(command.name), command.summary);

  // A long group that several commands share is printed once.
  constexpr std::size_t kLongGroup = 6;
  std::map<std::string, std::string> first_use;
  for (const Command& command : commands) {
    page += fmt::format(".SH \"seamline {}\"\n{}\n.PP\n{}, as in:\n.IP\n.EX\n{}\n.EE\n",
                        escaped(command.name), synopsis_of(command), escaped(command.summary),
                        replaced(escaped("seamline " + command.name + ' ' + command.example), "'", "\\[aq]"));
    page += entry(".I " + escaped(command.files_name), command.files_help);
    for (const OptionGroup& group : command.groups) {
      const std::string entries = entries_of(group);
      const auto [first, is_new] = first_use.emplace(entries, command.name);
      page += fmt::format(".SS {}\n", escaped(group.title));
      page += is_new || group.options.size() < kLongGroup
                  ? entries
                  : fmt::format("As for\n.BR \"seamline {}\" .\n", escaped(first->second));
    }
  }
  return page.append(kTail);
}

}  // namespace seamline::cli
