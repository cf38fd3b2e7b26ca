#include "toolkit/jit/options.h"

#include <algorithm>
#include <fmt/format.h>

namespace cudaway::toolkit {
namespace {

/// The starts of the options that only tune NVIDIA's compiler.
constexpr std::string_view needless[] = {"brief-diag",    "create-pch",    "diag-",
                                         "display-error", "err-no",        "ewp",
                                         "extensible-",   "fdevice-",      "frandom-",
                                         "gen-opt-lto",   "instantiate-",  "jtd",
                                         "jump-table-",   "modify-stack-", "no-cache",
                                         "no-display-",   "no-err-no",     "Ofast-compile",
                                         "Ofc",           "opt-info",      "optimization-info",
                                         "pch",           "time",          "use-pch"};

/// The options that only set a macro, as Clang always allows what they allow.
constexpr std::pair<std::string_view, std::string_view> macroOptions[] = {
    {"device-int128", "__CUDACC_RTC_INT128__"},
    {"device-float128", "__CUDACC_RTC_FLOAT128__"},
    {"minimal", "__CUDACC_RTC_MINIMAL__"},
    {"builtin-move-forward", "__NV_BUILTIN_MOVE_FORWARD"},
    {"builtin-initializer-list", "__NV_BUILTIN_INITIALIZER_LIST"}};

std::string_view trimmed(std::string_view text, std::string_view letters = " ") {
  text.remove_prefix(std::min(text.find_first_not_of(letters), text.size()));
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

/// An option and its value come in one string, with a space, an equals sign or nothing between.
std::pair<std::string_view, std::string_view> nameAndValue(std::string_view option) {
  const bool isJoined = option.find_first_of("DIU") == 1;
  const std::size_t end = isJoined ? 2 : std::min(option.find_first_of(" ="), option.size());
  return {option.substr(0, end), trimmed(option.substr(end), " =")};
}

} // namespace

Request::Request(Options options) {
  for (auto option = options.begin(); option != options.end(); ++option) {
    auto [name, value] = nameAndValue(trimmed(*option));
    if (value.empty() && option + 1 != options.end() && option[1][0] != '-')
      value = *++option;
    if (!name.empty())
      add(name, value);
  }
}

void Request::add(std::string_view option, std::string_view value) {
  const std::string_view name = trimmed(option, "-");
  const auto is = [&](auto... spellings) { return ((name == spellings) || ...); };
  const auto* macro = std::ranges::find(macroOptions, name, [](auto row) { return row.first; });
  if (is("D", "define-macro")) {
    const std::size_t equals = value.find('=');
    macros += fmt::format("#define {} {}\n", value.substr(0, equals),
                          equals != value.npos ? value.substr(equals + 1) : "1");
    if (value.substr(0, equals) == "NDEBUG")
      flags.emplace_back("-DNDEBUG");
  } else if (is("U", "undefine-macro")) {
    macros += fmt::format("#undef {}\n", value);
  } else if (is("include", "pre-include")) {
    includes += fmt::format("#include \"{}\"\n", value);
  } else if (is("I", "include-path")) {
    flags.push_back(fmt::format("-Xclang=-I{}", value));
  } else if (is("default-device", "device-as-default-execution-space")) {
    defaultsToDevice = true;
  } else if (is("no-source-include")) {
    searchesSourceFolder = false;
  } else if (is("dc", "device-c", "dlto", "dlink-time-opt", "dw", "device-w")) {
    flags.emplace_back(is("dw", "device-w") ? "-rdc=false" : "-rdc=true");
  } else if (macro != std::end(macroOptions)) {
    flags.push_back(fmt::format("-D{}={:d}", macro->second, value != "false"));
  } else if (std::ranges::none_of(needless, [&](auto start) { return name.starts_with(start); })) {
    flags.push_back(fmt::format("{}{}{}", option, value.empty() ? "" : "=", value));
  }
}

} // namespace cudaway::toolkit
