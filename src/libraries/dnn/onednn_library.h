// The process's private copy of oneDNN 2 or 3, which starts no thread, and the part of its C
// interface that we use.
#pragma once

#include "libraries/dnn/convolution_passes.h"
#include "system/library.h"

namespace cudaway::libraries::dnn {

class OneDnnLibrary {
public:
  /// Owns any of oneDNN's objects.
  using Object = std::shared_ptr<void>;

  /// A primitive, and what it is made from.
  struct Primitive {
    Object code;
    Object descriptor;
  };

  /// Which of a primitive's tensors: the values of DNNL_ARG_*.
  enum class Role : std::uint8_t {
    Input = 1,
    Output = 17,
    Filter = 33,
    Scratchpad = 80,
    InputGradient = 129,
    OutputGradient = 145,
    FilterGradient = 161,
  };

  struct Argument {
    Role role;
    void* data;
  };

  /// What one thread runs primitives with. It owns what a fault would otherwise lose.
  class Runner {
  public:
    explicit Runner(const OneDnnLibrary& library);
    void run(const Primitive& primitive, std::initializer_list<Argument> arguments);

  private:
    const OneDnnLibrary& library_;
    Object stream_;
    std::vector<Object> memories_;
  };

  /// Null where it is missing, or would start threads.
  static const OneDnnLibrary* instance();

  // These fail with `Status::NotSupported` where oneDNN refuses.

  /// In floats, and in layouts of oneDNN's choice. Its reference code counts as a refusal.
  [[nodiscard]] Primitive convolution(Pass pass, const Convolution& problem) const;
  /// Copies from `Role::Input` to `Role::Output`, or adds.
  [[nodiscard]] Primitive reorder(const void* from, const void* to, bool adds = false) const;
  /// A filter with several `groups` has an axis for them.
  [[nodiscard]] Object layoutOf(const Tensor& tensor, Size groups, bool isChosen = false) const;

  /// It lasts as long as `primitive`.
  [[nodiscard]] const void* layoutOf(const Primitive& primitive, Role role) const;
  [[nodiscard]] Size bytesOf(const void* layout) const;
  [[nodiscard]] bool areEqual(const void* layout, const void* other) const;

private:
  explicit OneDnnLibrary(const char* name);

  /// dnnl_`name`. Fails with `Status::NotFound`.
  [[nodiscard]] void* function(std::string_view name) const;
  template <class... Arguments>
  void call(std::string_view name, Arguments... arguments) const;
  /// Calls a function whose first argument receives a new object of `kind`.
  template <class... Arguments>
  Object make(std::string_view kind, std::string_view name, Arguments... arguments) const;
  [[nodiscard]] Object describe(Pass pass, const Convolution& problem) const;

  system::Library library_;
  bool isVersion2_ = false;
  Object engine_;
  Object plainAttributes_;
  Object addingAttributes_;

  // Those that each run needs are found once.
  int (*createMemory_)(void**, const void*, void*, void*) = nullptr;
  void (*destroyMemory_)(void*) = nullptr;
  int (*createStream_)(void**, void*, unsigned) = nullptr;
  void (*destroyStream_)(void*) = nullptr;
  const void* (*queryLayout_)(const void*, int, int) = nullptr;
  int (*execute_)(const void*, void*, int, const void*) = nullptr;
};

} // namespace cudaway::libraries::dnn
