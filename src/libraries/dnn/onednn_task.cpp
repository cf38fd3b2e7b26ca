#include "libraries/dnn/onednn_task.h"

#include "support/log.h"

#include <algorithm>
#include <condition_variable>
#include <map>

namespace cudaway::libraries::dnn {
namespace {

using Plan = std::shared_ptr<const OneDnnPlan>;

/// The plans that were used last. A refusal is remembered as null.
class PlanCache {
public:
  Plan planFor(const OneDnnLibrary& library, Pass pass, const Convolution& problem, Size threads) {
    const std::vector<Size> key = OneDnnPlan::keyOf(pass, problem);
    const std::lock_guard lock(mutex_);
    auto found = entries_.find(key);
    if (found == entries_.end()) {
      if (entries_.size() == capacity)
        entries_.erase(std::ranges::min_element(
            entries_, {}, [](const auto& entry) { return entry.second.lastUse; }));
      found = entries_.emplace(key, Entry{make(library, pass, problem, threads)}).first;
    }
    found->second.lastUse = ++uses_;
    return found->second.plan;
  }

private:
  /// Enough to train a network with 170 different layers.
  static constexpr std::size_t capacity = 512;

  struct Entry {
    Plan plan;
    std::uint64_t lastUse = 0;
  };

  static Plan make(const OneDnnLibrary& library, Pass pass, const Convolution& problem,
                   Size threads) {
    for (const bool mayCutRows : {true, false})
      try {
        return std::make_shared<OneDnnPlan>(library, pass, problem, threads, mayCutRows);
      } catch (const Error& error) {
        if (!mayCutRows)
          trace("library", "oneDNN leaves a convolution to our kernels: {}", error.what());
      }
    return nullptr;
  }

  std::mutex mutex_;
  std::map<std::vector<Size>, Entry> entries_;
  std::uint64_t uses_ = 0;
};

class ConvolutionTask final : public HostTask {
public:
  /// `scratch` has room for so many `workers`.
  ConvolutionTask(const Plan& plan, const OneDnnPlan::Pointers& operands, Size partStep,
                  void* scratch, Size workers)
      : HostTask("a convolution", plan->pieces()), plan_(plan), operands_(operands),
        partStep_(partStep) {
    for (Size worker = 0; worker < workers; ++worker)
      freeScratch_.push_back(static_cast<std::byte*>(scratch) + worker * plan->scratchBytes());
  }

  [[nodiscard]] std::unique_ptr<Share> join() const override {
    return std::make_unique<WorkerShare>(*this);
  }

private:
  class WorkerShare final : public Share {
  public:
    explicit WorkerShare(const ConvolutionTask& task) : task_(task) {
      std::unique_lock lock(task.mutex_);
      task.hasFreeScratch_.wait(lock, [&] { return !task.freeScratch_.empty(); });
      scratch_ = task.freeScratch_.back();
      task.freeScratch_.pop_back();
    }
    WorkerShare(const WorkerShare&) = delete;
    WorkerShare& operator=(const WorkerShare&) = delete;
    ~WorkerShare() override {
      const std::lock_guard lock(task_.mutex_);
      task_.freeScratch_.push_back(scratch_);
      task_.hasFreeScratch_.notify_one();
    }

    void run(std::uint64_t piece) override {
      if (!worker_)
        worker_.emplace(*task_.plan_, task_.operands_, task_.partStep_, scratch_);
      worker_->run(static_cast<Size>(piece));
    }

  private:
    const ConvolutionTask& task_;
    std::byte* scratch_ = nullptr;
    std::optional<OneDnnPlan::Worker> worker_;
  };

  Plan plan_;
  OneDnnPlan::Pointers operands_;
  Size partStep_;
  mutable std::mutex mutex_;
  mutable std::condition_variable hasFreeScratch_;
  mutable std::vector<std::byte*> freeScratch_;
};

} // namespace

Plan oneDnnPlanFor(Pass pass, const Convolution& problem, Size threads) {
  static const OneDnnLibrary* const library = OneDnnLibrary::instance();
  static auto& plans = *new PlanCache;
  return library == nullptr ? nullptr : plans.planFor(*library, pass, problem, threads);
}

void runPlan(Stream& stream, const Plan& plan, const OneDnnPlan::Pointers& operands,
             Size partStep) {
  const Size workers = std::min<Size>(propertiesOf(stream).multiprocessors, plan->pieces());
  const Scratch scratch(stream, workers * plan->scratchBytes());
  runOnHost(stream,
            std::make_shared<ConvolutionTask>(plan, operands, partStep, scratch.data(), workers));
}

} // namespace cudaway::libraries::dnn
