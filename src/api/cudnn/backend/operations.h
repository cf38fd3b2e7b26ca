// For each kind of operation: the checks of its descriptor, and its steps in a plan.
#pragma once

#include "api/cudnn/backend/planner.h"
#include "libraries/dnn/convolution_problem.h"

namespace cudaway::api::cudnn {

/// Does nothing for a descriptor that is not an operation.
void checkOperation(const Descriptor& descriptor);

void checkConvolution(const Descriptor& operation);
void checkMatmul(const Descriptor& operation);
void checkPointwise(const Descriptor& operation);

void planConvolution(Planner& planner, const Descriptor& operation);
void planMatmul(Planner& planner, const Descriptor& operation);
void planPointwise(Planner& planner, const Descriptor& operation);
void planReduction(Planner& planner, const Descriptor& operation);
void planReshape(Planner& planner, const Descriptor& operation);
void planConcatenation(Planner& planner, const Descriptor& operation);
void planResampling(Planner& planner, const Descriptor& operation);
void planResamplingGradient(Planner& planner, const Descriptor& operation);
void planNormalization(Planner& planner, const Descriptor& operation);
void planNormalizationGradient(Planner& planner, const Descriptor& operation);
void planSums(Planner& planner, const Descriptor& operation);
void planStatistics(Planner& planner, const Descriptor& operation);
void planWeightGradients(Planner& planner, const Descriptor& operation);

/// How an operation shows the program its attribute `name`, which holds `tensor`. A convolution
/// adds an axis for the groups, which cudnn-frontend's errata filter counts on.
Part withGroupAxis(const Descriptor& operation, AttributeName name, const Part& tensor);

/// The ReLU that a pointwise descriptor describes.
dnn::Rectifier rectifierOf(const Descriptor& pointwise);

} // namespace cudaway::api::cudnn
