// One record, from when its work is submitted until its times are known.
#pragma once

#include "api/cupti/clocks.h"
#include "runtime/observer.h"

#include <cupti.h>

namespace cudaway::api::cupti {

using Record =
    std::variant<CUpti_ActivityKernel10, CUpti_ActivityMemcpy6, CUpti_ActivityMemset4,
                 CUpti_ActivityAPI, CUpti_ActivityExternalCorrelation, CUpti_ActivityOverhead3>;

/// 0 for a kind that we do not record.
std::size_t recordBytes(CUpti_ActivityKind kind);

/// A library's work, such as OpenBLAS's, counts as a kernel, with the name of `call`.
Record describe(runtime::Observer::Work work, const runtime::Stream& stream, const char* call,
                std::uint32_t correlation, CUpti_ActivityKind kernelKind);

struct DeviceSpan {
  std::shared_ptr<const Anchor> anchor;
  std::unique_ptr<device::Event> start;
  std::unique_ptr<device::Event> end;
};

struct HostSpan {
  Time start;
  Time end;
};

struct Activity {
  [[nodiscard]] bool isFinished() const;
  /// The times of work that has not finished are 0.
  [[nodiscard]] Record stamped(const Timestamps& timestamps) const;

  Record record;
  std::variant<HostSpan, DeviceSpan> span;
};

} // namespace cudaway::api::cupti
