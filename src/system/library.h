#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace cudaway::system {

/// A shared library, loaded for as long as this object lives. Its symbols stay private.
class Library {
public:
  /// `name` is a path, or a bare name to search for. Fails with `Status::FileNotFound` and the
  /// loader's reason.
  static Library open(const std::string& name);
  /// A copy that shares no state with the program's, whichever is loaded first. It finds `settings`
  /// ("NAME=value") in its environment as it starts, and stays whole until the process is gone, so
  /// that our threads may be inside it during exit. On Linux, the library at the path `standIn`
  /// takes the place of the one whose soname it has. Fails as `open` does.
  static Library openPrivateCopy(const std::string& name, std::span<const char* const> settings,
                                 const std::string& standIn = {});
  /// Loads a library that is in no file. Fails with `Status::InvalidImage`.
  static Library fromBytes(std::string_view bytes);

  /// Null where there is no such symbol.
  [[nodiscard]] void* find(const char* symbol) const;

  /// Leaves it loaded until the process ends, for a library that starts threads of its own.
  void keepLoaded() { handle_.get_deleter().unloads = false; }

private:
  struct Closer {
    bool unloads;
    void operator()(void* handle) const;
  };

  explicit Library(void* handle) : handle_(handle, Closer{true}) {}

  std::unique_ptr<void, Closer> handle_;
};

} // namespace cudaway::system
