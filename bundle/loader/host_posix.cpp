#include "host.h"

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <stdexcept>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

// NOLINTNEXTLINE(readability-redundant-declaration): macOS declares it nowhere.
extern char** environ;

namespace cudaway::bundle {
namespace {

using Clock = std::chrono::steady_clock;

/// The loader may know this library by a relative path, which a later chdir would break.
const Path& folderAtLoad() {
  static const Path folder = [] {
    Dl_info info{};
    dladdr(reinterpret_cast<void*>(&folderAtLoad), &info);
    std::error_code ignored;
    return std::filesystem::canonical(info.dli_fname, ignored).parent_path();
  }();
  return folder;
}

[[gnu::constructor]] void rememberFolder() {
  folderAtLoad();
}

/// Returns the error's number.
int spawn(pid_t& child, std::vector<std::string> words, int output) {
  std::vector<char*> pointers(words.size() + 1);
  for (std::size_t index = 0; index < words.size(); ++index)
    pointers[index] = words[index].data();
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
  const int error =
      posix_spawn(&child, words.front().c_str(), &actions, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

/// False where the deadline came before the end.
bool readToEnd(int input, std::string& text, Clock::time_point deadline) {
  std::array<char, 4096> bytes{};
  while (Clock::now() < deadline) {
    pollfd wanted{.fd = input, .events = POLLIN, .revents = 0};
    if (poll(&wanted, 1, 100) <= 0)
      continue;
    const ssize_t count = read(input, bytes.data(), bytes.size());
    if (count > 0)
      text.append(bytes.data(), count);
    else if (count == 0 || errno != EINTR)
      return true;
  }
  return false;
}

} // namespace

std::optional<std::string> variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr || *value == '\0' ? std::nullopt : std::optional<std::string>(value);
}

void setVariable(const char* name, const char* value) {
  setenv(name, value, 1);
}

Path ownFolder() {
  return folderAtLoad();
}

void* openLibrary(const Path& file) {
  void* library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr)
    throw std::runtime_error(textOf(file.filename()) + " does not load: " + dlerror());
  return library;
}

void closeLibrary(void* library) {
  dlclose(library);
}

void* findSymbol(void* library, const char* name) {
  return dlsym(library, name);
}

std::string nameOfOpenLibrary(const Path& file) {
  return file.string();
}

Ending runChild(const Path& program, const std::vector<std::string>& words,
                std::chrono::seconds patience) {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0)
    throw std::runtime_error(std::string("cannot make a pipe: ") + std::strerror(errno));
  for (const int end : ends)
    fcntl(end, F_SETFD, FD_CLOEXEC);
  std::vector<std::string> command{program.string()};
  command.insert(command.end(), words.begin(), words.end());
  pid_t child = 0;
  const int error = spawn(child, command, ends[1]);
  close(ends[1]);
  Ending ending;
  const bool hasEnded = error != 0 || readToEnd(ends[0], ending.output, Clock::now() + patience);
  close(ends[0]);
  if (error != 0)
    throw std::runtime_error("cannot start " + program.string() + ": " + std::strerror(error));

  if (!hasEnded)
    kill(child, SIGKILL);
  // A program that ignores SIGCHLD gets no status, and then the output has to tell.
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  if (!hasEnded)
    ending.fault = "gave no answer in " + std::to_string(patience.count()) + " s";
  else if (WIFSIGNALED(status))
    ending.fault = std::string("crashed (") + strsignal(WTERMSIG(status)) + ")";
  else if (WEXITSTATUS(status) != 0)
    ending.fault = "ended with status " + std::to_string(WEXITSTATUS(status));
  return ending;
}

void crashQuietly() {
  const rlimit none{};
  setrlimit(RLIMIT_CORE, &none);
}

} // namespace cudaway::bundle
