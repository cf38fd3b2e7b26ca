#include "libraries/dnn/onednn_library.h"

#include "runtime/process_wide.h"
#include "support/log.h"
#include "system/installation.h"
#include "system/names.h"

#include <algorithm>
#include <array>

namespace cudaway::libraries::dnn {
namespace {

// From dnnl_types.h, where versions 2 and 3 agree on them.
constexpr int cpuEngine = 1;
constexpr unsigned inOrder = 1;
constexpr int floatType = 3;
constexpr int anyFormat = 1;
constexpr int usersScratchpad = 1;
constexpr int forwardInference = 96;
constexpr int directConvolution = 1;
constexpr int implementationQuery = 8;
constexpr int argumentLayoutQuery = 255;
constexpr unsigned sequentialRuntime = 1;
constexpr unsigned openMpRuntime = 2;
using Numbers = std::array<std::int64_t, 12>;

struct Version {
  int major;
  int minor;
  int patch;
  const char* hash;
  unsigned cpuRuntime;
};

/// Version 2 describes layouts and operations in the caller's memory. The larger has 5,976 bytes.
struct alignas(16) Description {
  std::byte bytes[8192];
};

/// The program's settings are for its own oneDNN. An empty one counts as absent.
constexpr std::array settings{
    "ONEDNN_VERBOSE=", "DNNL_VERBOSE=", "ONEDNN_DEFAULT_FPMATH_MODE=", "DNNL_DEFAULT_FPMATH_MODE="};

void checkStatus(int status, std::string_view name) {
  if (status != 0)
    fail(Status::NotSupported, "dnnl_{} gave status {}", name, status);
}

} // namespace

const OneDnnLibrary* OneDnnLibrary::instance() {
  return static_cast<OneDnnLibrary*>(runtime::processWide("oneDNN", []() -> void* {
    for (const char* name : system::oneDnnNames)
      try {
        return new OneDnnLibrary(name);
      } catch (const Error& error) {
        trace("library", "{} is passed over: {}", name, error.what());
      }
    return nullptr;
  }));
}

void* OneDnnLibrary::function(std::string_view name) const {
  void* address = library_.find(fmt::format("dnnl_{}", name).c_str());
  if (address == nullptr)
    fail(Status::NotFound, "it has no dnnl_{}", name);
  return address;
}

template <class... Arguments>
void OneDnnLibrary::call(std::string_view name, Arguments... arguments) const {
  checkStatus(reinterpret_cast<int (*)(Arguments...)>(function(name))(arguments...), name);
}

template <class... Arguments>
OneDnnLibrary::Object OneDnnLibrary::make(std::string_view kind, std::string_view name,
                                          Arguments... arguments) const {
  const auto destroy = reinterpret_cast<void (*)(void*)>(function(fmt::format("{}_destroy", kind)));
  void* object = nullptr;
  call(name, &object, arguments...);
  return {object, destroy};
}

OneDnnLibrary::OneDnnLibrary(const char* name)
    : library_(system::Library::openPrivateCopy(
          name, settings, system::installedPart(system::serialOpenMpName).string())) {
  const Version& version = *reinterpret_cast<const Version* (*)()>(function("version"))();
  if (version.major != 2 && version.major != 3)
    fail(Status::NotSupported, "it is version {}", version.major);
  if (version.cpuRuntime != sequentialRuntime &&
      (version.cpuRuntime != openMpRuntime || library_.find("cudawaySerialOpenMp") == nullptr))
    fail(Status::NotSupported,
         "it would start threads; it must be built for GNU OpenMP or for none");
  isVersion2_ = version.major == 2;
  // These read settings with tolower, whose table a private C library has only on this thread.
  for (const char* reader : {"get_effective_cpu_isa", "get_cpu_isa_hints"})
    reinterpret_cast<int (*)()>(function(reader))();

  const auto find = [&]<class Function>(Function*& pointer, const char* symbol) {
    pointer = reinterpret_cast<Function*>(function(symbol));
  };
  find(createMemory_, "memory_create");
  find(destroyMemory_, "memory_destroy");
  find(createStream_, "stream_create");
  find(destroyStream_, "stream_destroy");
  find(queryLayout_, "primitive_desc_query_md");
  find(execute_, "primitive_execute");

  engine_ = make("engine", "engine_create", cpuEngine, std::size_t{0});
  for (Object* attributes : {&plainAttributes_, &addingAttributes_}) {
    *attributes = make("primitive_attr", "primitive_attr_create");
    call("primitive_attr_set_scratchpad_mode", attributes->get(), usersScratchpad);
  }
  const Object sum = make("post_ops", "post_ops_create");
  call(isVersion2_ ? "post_ops_append_sum_v3" : "post_ops_append_sum", sum.get(), 1.0F, 0, 0);
  call("primitive_attr_set_post_ops", addingAttributes_.get(), sum.get());
  trace("library", "convolutions are computed by {} ({}.{}.{})", name, version.major, version.minor,
        version.patch);
}

OneDnnLibrary::Object OneDnnLibrary::layoutOf(const Tensor& tensor, Size groups,
                                              bool isChosen) const {
  const int first = groups > 1 ? 1 : 0;
  const int rank = first + tensor.rank;
  Numbers extents{groups};
  Numbers strides{tensor.extents[0] / groups * tensor.strides[0]};
  std::copy_n(tensor.extents, tensor.rank, &extents[first]);
  std::copy_n(tensor.strides, tensor.rank, &strides[first]);
  extents[first] /= groups;
  // oneDNN recognises a packed layout by all its strides, even those that are never taken.
  for (Size axis = rank - 1, span = 1; axis >= 0; --axis) {
    strides[axis] = extents[axis] == 1 ? span : strides[axis];
    span = std::max(span, extents[axis] * strides[axis]);
  }

  const auto describeBy = [&](const char* way, auto argument) -> Object {
    if (!isVersion2_)
      return make("memory_desc", fmt::format("memory_desc_create_with_{}", way), rank,
                  extents.data(), floatType, argument);
    const auto layout = std::make_shared<Description>();
    call(fmt::format("memory_desc_init_by_{}", way), layout.get(), rank, extents.data(), floatType,
         argument);
    return layout;
  };
  return isChosen ? describeBy("tag", anyFormat) : describeBy("strides", strides.data());
}

OneDnnLibrary::Object OneDnnLibrary::describe(Pass pass, const Convolution& problem) const {
  const Object input = layoutOf(problem.input, 1, true);
  const Object filter = layoutOf(problem.filter, problem.groups, true);
  const Object output = layoutOf(problem.output, 1, true);
  Numbers strides{};
  Numbers gaps{};
  Numbers before{};
  Numbers after{};
  for (int axis = 0; axis < problem.spatialRank(); ++axis) {
    const Sweep& sweep = problem.sweeps[axis];
    strides[axis] = sweep.stride;
    gaps[axis] = sweep.dilation - 1;
    before[axis] = sweep.paddingBefore;
    after[axis] = sweep.paddingAfter;
  }

  const void* const none = nullptr;
  const auto describeAs = [&](const char* name, auto... operands) {
    if (isVersion2_) {
      Description operation{};
      call(fmt::format("dilated_convolution_{}_desc_init", name), &operation, operands...,
           output.get(), strides.data(), gaps.data(), before.data(), after.data());
      return make("primitive_desc", "primitive_desc_create", &operation, plainAttributes_.get(),
                  engine_.get(), none);
    }
    const auto create = [&](auto... hint) {
      return make("primitive_desc", fmt::format("convolution_{}_primitive_desc_create", name),
                  engine_.get(), operands..., output.get(), strides.data(), gaps.data(),
                  before.data(), after.data(), hint..., plainAttributes_.get());
    };
    return pass == Pass::Forward ? create() : create(none);
  };
  if (pass == Pass::Forward)
    return describeAs("forward", forwardInference, directConvolution, input.get(), filter.get(),
                      none);
  if (pass == Pass::BackwardData)
    return describeAs("backward_data", directConvolution, input.get(), filter.get());
  return describeAs("backward_weights", directConvolution, input.get(), filter.get(), none);
}

OneDnnLibrary::Primitive OneDnnLibrary::convolution(Pass pass, const Convolution& problem) const {
  const Object descriptor = describe(pass, problem);
  const char* implementation = "";
  call("primitive_desc_query", descriptor.get(), implementationQuery, 0, &implementation);
  if (std::string_view(implementation).starts_with("ref"))
    fail(Status::NotSupported, "it has only its reference code");
  return {make("primitive", "primitive_create", descriptor.get()), descriptor};
}

OneDnnLibrary::Primitive OneDnnLibrary::reorder(const void* from, const void* to, bool adds) const {
  const Object descriptor =
      make("primitive_desc", "reorder_primitive_desc_create", from, engine_.get(), to,
           engine_.get(), (adds ? addingAttributes_ : plainAttributes_).get());
  return {make("primitive", "primitive_create", descriptor.get()), descriptor};
}

const void* OneDnnLibrary::layoutOf(const Primitive& primitive, Role role) const {
  return queryLayout_(primitive.descriptor.get(), argumentLayoutQuery, static_cast<int>(role));
}

Size OneDnnLibrary::bytesOf(const void* layout) const {
  return reinterpret_cast<Size (*)(const void*)>(function("memory_desc_get_size"))(layout);
}

bool OneDnnLibrary::areEqual(const void* layout, const void* other) const {
  using Compare = int (*)(const void*, const void*);
  return reinterpret_cast<Compare>(function("memory_desc_equal"))(layout, other) != 0;
}

OneDnnLibrary::Runner::Runner(const OneDnnLibrary& library) : library_(library) {
  void* stream = nullptr;
  checkStatus(library.createStream_(&stream, library.engine_.get(), inOrder), "stream_create");
  stream_ = {stream, library.destroyStream_};
}

void OneDnnLibrary::Runner::run(const Primitive& primitive,
                                std::initializer_list<Argument> arguments) {
  struct Bound {
    int role;
    void* memory;
  };
  std::array<Bound, 4> bound{};
  memories_.clear();
  for (const auto& [role, data] : arguments) {
    void* memory = nullptr;
    checkStatus(library_.createMemory_(&memory, library_.layoutOf(primitive, role),
                                       library_.engine_.get(), data),
                "memory_create");
    bound.at(memories_.size()) = {static_cast<int>(role), memory};
    memories_.emplace_back(memory, library_.destroyMemory_);
  }
  checkStatus(library_.execute_(primitive.code.get(), stream_.get(),
                                static_cast<int>(memories_.size()), bound.data()),
              "primitive_execute");
}

} // namespace cudaway::libraries::dnn
