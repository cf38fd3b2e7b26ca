#include "cc/job.h"

#include "cc/flags.h"
#include "cc/words.h"
#include "support/error.h"

#include <algorithm>

namespace cudaway::cc {
namespace {

struct Match {
  const Flag* flag;
  /// The value, if the same word holds it.
  std::optional<std::string> value;
};

std::optional<Match> matchFlag(const std::string& word) {
  const bool isLong = word.starts_with("--");
  const std::size_t start = isLong ? 2 : 1;
  const std::size_t equals = word.find('=');
  const std::string name = word.substr(start, equals - start);
  const auto named = std::ranges::find(flags(), name, isLong ? &Flag::longName : &Flag::shortName);
  if (named != flags().end() && equals == std::string::npos)
    return Match{&*named, std::nullopt};
  if (named != flags().end() && !named->value.empty())
    return Match{&*named, word.substr(equals + 1)};

  if (word.find_first_of("DILOUl") == 1)
    return Match{&*std::ranges::find(flags(), word.substr(1, 1), &Flag::shortName), word.substr(2)};
  for (const std::string_view joined : {"-isystem", "-t"})
    if (word.starts_with(joined) && word.find_first_of("/.0123456789") == joined.size())
      return matchFlag(fmt::format("{}={}", joined, word.substr(joined.size())));
  return std::nullopt;
}

void apply(Job& job, const Flag& flag, const std::string& value) {
  try {
    for (const std::string& part : flag.value.ends_with(",...") ? split(value, ",") : Words{value})
      flag.apply(job, part);
  } catch (const Error& error) {
    fail(error.status(), "-{}: {}", flag.shortName, error.what());
  }
}

Language languageOf(const std::string& file, const Job& job) {
  const auto endsIn = [&](std::initializer_list<const char*> endings) {
    return std::ranges::any_of(endings, [&](const char* ending) { return file.ends_with(ending); });
  };
  if (endsIn({".o", ".a", ".so"}) || file.find(".so.") != std::string::npos)
    return Language::None;
  if (job.language)
    return *job.language;
  if (endsIn({".cu", ".hip"}))
    return Language::Cuda;
  if (endsIn({".cpp", ".cc", ".cxx", ".C"}))
    return job.isHip ? Language::Cuda : Language::Cpp;
  if (endsIn({".c"}))
    return Language::C;
  fail(Status::InvalidValue, "cannot tell what kind of file '{}' is; name it with -x", file);
}

void classifyInputs(Job& job) {
  std::size_t files = 0;
  for (Input& input : job.inputs) {
    if (input.text.starts_with('-'))
      continue;
    ++files;
    input.language = languageOf(input.text, job);
    job.isHip = job.isHip || input.text.ends_with(".hip");
    if ((job.goal == Goal::Ptx || job.goal == Goal::Image) && input.language != Language::Cuda)
      fail(Status::InvalidValue, "device code needs CUDA sources, and '{}' is none", input.text);
    if (job.goal <= Goal::Compile && input.language == Language::None)
      fail(Status::InvalidValue, "'{}' is for the linker, which does not run", input.text);
  }
  if (files == 0)
    fail(Status::InvalidValue, "name a file to compile");
  if (files > 1 && job.goal <= Goal::Compile && !job.output.empty())
    fail(Status::InvalidValue, "-o names one file, but each of {} inputs makes its own", files);
}

void addArchitecture(Job& job, const std::function<unsigned()>& native) {
  if (job.architecture.empty() && !job.codes.empty())
    return;
  const bool isNative = job.architecture == "native";
  const std::string own = fmt::format("sm_{}", isNative ? native() : defaultArchitecture);
  const Codes codes = codesFor(isNative || job.architecture.empty() ? own : job.architecture,
                               isNative ? Words{own} : job.targets);
  job.codes.insert(job.codes.end(), codes.begin(), codes.end());
}

void read(Job& job, const Words& words, unsigned depth) {
  constexpr unsigned deepest = 15;
  if (depth > deepest)
    fail(Status::InvalidValue, "option files name each other more than {} deep", deepest);
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (!word->starts_with('-')) {
      job.inputs.push_back({*word});
      continue;
    }
    const std::optional<Match> match = matchFlag(*word);
    if (!match) {
      job.firstUnknownFlag = job.firstUnknownFlag.value_or(*word);
      addHostFlags(job, *word);
      continue;
    }
    auto [flag, value] = *match;
    if (!flag->value.empty() && !value) {
      if (word + 1 == words.end())
        fail(Status::InvalidValue, "'{}' needs a value", *word);
      value = *++word;
    }
    if (flag->apply != nullptr)
      apply(job, *flag, value.value_or(""));
    else
      for (const std::string& file : split(value.value_or(""), ","))
        read(job, wordsInFile(file), depth + 1);
  }
}

} // namespace

Job readJob(const Words& words, const std::function<unsigned()>& native) {
  Job job;
  read(job, words, 0);
  if (job.firstUnknownFlag && !job.forwardsUnknown)
    fail(Status::InvalidValue, "unknown flag '{}'", *job.firstUnknownFlag);
  if (job.isRunTime && job.goal > Goal::Image)
    fail(Status::InvalidValue, "-rtc makes no host code, so it needs -ptx, -fatbin or -cubin");
  addArchitecture(job, native);
  if (job.goal > Goal::Home)
    classifyInputs(job);
  return job;
}

std::string describeFlags() {
  std::string text;
  for (const Flag& flag : flags())
    text += fmt::format("  {:<36}--{}\n", fmt::format("-{} {}", flag.shortName, flag.value),
                        flag.longName);
  return text;
}

} // namespace cudaway::cc
