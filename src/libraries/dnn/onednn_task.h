// Keeps oneDNN's plans, and runs them on the CPU's threads.
#pragma once

#include "libraries/dnn/onednn_plan.h"

namespace cudaway::libraries::dnn {

/// Null where oneDNN is missing, or refuses. The tensors are floats.
std::shared_ptr<const OneDnnPlan> oneDnnPlanFor(Pass pass, const Convolution& problem,
                                                Size threads);

/// `partStep` elements lie between the copies of the result.
void runPlan(Stream& stream, const std::shared_ptr<const OneDnnPlan>& plan,
             const OneDnnPlan::Pointers& operands, Size partStep);

} // namespace cudaway::libraries::dnn
