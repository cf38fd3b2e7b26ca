// Tries a GPU back end in a child process, where a driver may crash, abort or hang at no cost.
#pragma once

#include <string>

namespace cudaway::bundle {

/// Returns the names of its devices, or fails with the reason.
std::string probe(const std::string& name, bool throughCudaway);

/// The child's side.
[[noreturn]] void answerProbe(const std::string& name, bool throughCudaway);

} // namespace cudaway::bundle
