#pragma once

#include <llvm/IR/Module.h>

namespace cudaway::toolkit {

/// Clang has no `__managed__` for CUDA, so our header makes it a device variable in a section of
/// its own. On the device it gets PTX's attribute. On the host each use becomes a call that yields
/// the address which the runtime chose.
void lowerManagedVariables(llvm::Module& module);

/// Clang has each object of relocatable code call a function that NVIDIA's linker would write.
/// Here they call the one of include/device/linking.h, and list their images in a section for it.
void registerRelocatableCode(llvm::Module& module);

/// In relocatable code, Clang renames a static variable once it sees the host use it, and leaves
/// the kernels that it has already written with a declaration of the old name.
void joinRenamedVariables(llvm::Module& module);

} // namespace cudaway::toolkit
