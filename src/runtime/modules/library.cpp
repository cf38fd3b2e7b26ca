#include "runtime/modules/library.h"

#include "runtime/context.h"
#include "runtime/modules/function.h"
#include "runtime/modules/images.h"
#include "runtime/modules/module.h"
#include "runtime/modules/packages.h"
#include "runtime/runtime.h"

namespace cudaway::runtime {

std::shared_ptr<Function> Kernel::in(Context& context) {
  const std::lock_guard lock(mutex_);
  std::shared_ptr<Function> function = latest_.lock();
  if (function == nullptr || &function->module().context() != &context ||
      !function->module().isLoaded())
    latest_ = function = context.module(library_)->function(name_, Status::InvalidDeviceFunction);
  return function;
}

std::shared_ptr<Library> Library::withPtx(ImagePtx source) {
  auto library = std::make_shared<Library>();
  library->index_ = std::make_unique<ptx::Index>(std::move(source.text));
  if (source.isBareText)
    library->index_->requireSoundKernel();
  root().libraries.add(library);
  return library;
}

std::shared_ptr<Library> Library::load(const void* image) {
  return withPtx(ptxAt(image));
}

std::shared_ptr<Library> Library::loadFile(const char* path) {
  return withPtx(ptxInFile(path));
}

std::shared_ptr<Library> Library::loadLazily(const void* image) {
  notePackageHolding(image);
  auto library = std::make_shared<Library>();
  library->image_ = image;
  root().libraries.add(library);
  return library;
}

void Library::keepHandle(const void* handle) {
  const std::lock_guard lock(mutex_);
  handles_.push_back(handle);
}

std::vector<const void*> Library::takeHandles() {
  const std::lock_guard lock(mutex_);
  return std::move(handles_);
}

void Library::unload() {
  const std::shared_ptr<Library> self = root().libraries.take(this);
  for (const void* handle : takeHandles()) {
    root().kernels.takeIf([&](const Kernel& kernel) { return &kernel.library() == this; }, handle);
    root().symbols.takeIf([&](const Symbol& symbol) { return symbol.library == self; }, handle);
  }
  for (const auto& context : root().contexts.all())
    context->unload(*this);
}

const ptx::Index& Library::index() {
  const std::lock_guard lock(mutex_);
  require(failure_ == Status::Success, failure_);
  try {
    if (index_ == nullptr)
      index_ = std::make_unique<ptx::Index>(ptxAt(image_).text);
  } catch (const Error& error) {
    failure_ = error.status();
    throw;
  }
  return *index_;
}

std::vector<std::string_view> Library::kernelNames() {
  return index().kernels();
}

Kernel& Library::addKernel(std::string_view name) {
  const std::lock_guard lock(mutex_);
  if (const auto found = kernels_.find(name); found != kernels_.end())
    return *found->second;
  auto owned = std::make_unique<Kernel>(*this, std::string(name));
  Kernel& kernel = *owned;
  kernels_.emplace(kernel.name(), std::move(owned));
  handles_.push_back(&kernel);
  return *root().kernels.add({shared_from_this(), &kernel});
}

Kernel& Library::kernel(std::string_view name) {
  require(index().hasKernel(name), Status::NotFound);
  return addKernel(name);
}

void Library::registerKernel(const void* hostFunction, std::string_view name) {
  Kernel& kernel = addKernel(name);
  kernel.hostFunction = hostFunction;
  keepHandle(hostFunction);
  root().kernels.add(hostFunction, {shared_from_this(), &kernel});
}

void Library::registerVariable(const void* hostVariable, std::string_view name,
                               bool normalisesTexels) {
  keepHandle(hostVariable);
  root().symbols.add(hostVariable, std::make_shared<Symbol>(Symbol{
                                       shared_from_this(), std::string(name), normalisesTexels}));
}

void Library::registerManagedVariable(void** hostPointer, std::string_view name) {
  registerVariable(static_cast<const void*>(hostPointer), name);
  const std::lock_guard lock(variableMutex);
  unboundVariables_.emplace_back(hostPointer, name);
}

void Library::bindManagedVariables(Context& context) {
  const std::shared_ptr<Module> module = context.module(*this);
  const std::lock_guard lock(variableMutex);
  for (const auto& [hostPointer, name] : unboundVariables_) {
    *hostPointer = module->variable(name).data();
    // Host code that names the variable yields this address.
    registerVariable(*hostPointer, name);
  }
  unboundVariables_.clear();
}

} // namespace cudaway::runtime
