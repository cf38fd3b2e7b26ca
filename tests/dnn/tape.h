// Reverse-mode differentiation of plain arithmetic. A reference then states only its forward
// formula, and shares no gradient formula with the library.
#pragma once

#include <cmath>
#include <vector>

namespace cudaway::tests {

class Tape {
public:
  struct Value {
    Tape* tape;
    std::size_t index;
    double number;

    friend Value operator+(Value a, Value b) {
      return a.tape->record(a.number + b.number, a, 1, b, 1);
    }
    friend Value operator-(Value a, Value b) {
      return a.tape->record(a.number - b.number, a, 1, b, -1);
    }
    friend Value operator*(Value a, Value b) {
      return a.tape->record(a.number * b.number, a, b.number, b, a.number);
    }
    /// The result of a function whose derivative here is `slope`.
    [[nodiscard]] Value becomes(double result, double slope) const {
      return tape->record(result, *this, slope, *this, 0);
    }
  };

  Value operator()(double number) {
    nodes_.emplace_back();
    return {this, nodes_.size() - 1, number};
  }

  std::vector<Value> operator()(const std::vector<double>& numbers) {
    std::vector<Value> values;
    values.reserve(numbers.size());
    for (const double number : numbers)
      values.push_back((*this)(number));
    return values;
  }

  void differentiate(Value result) {
    nodes_[result.index].gradient = 1;
    for (std::size_t index = result.index; index > 0; --index) {
      const Node& node = nodes_[index];
      for (int side = 0; side < 2; ++side)
        nodes_[node.operands[side]].gradient += node.slopes[side] * node.gradient;
    }
  }

  [[nodiscard]] double gradientOf(Value value) const { return nodes_[value.index].gradient; }

private:
  struct Node {
    std::size_t operands[2] = {};
    double slopes[2] = {};
    double gradient = 0;
  };

  Value record(double number, Value a, double slopeOfA, Value b, double slopeOfB) {
    nodes_.push_back({{a.index, b.index}, {slopeOfA, slopeOfB}});
    return {this, nodes_.size() - 1, number};
  }

  std::vector<Node> nodes_;
};

using Value = Tape::Value;

inline Value tanhOf(Value x) {
  return x.becomes(std::tanh(x.number), 1 / std::pow(std::cosh(x.number), 2));
}

inline Value expOf(Value x) {
  return x.becomes(std::exp(x.number), std::exp(x.number));
}

inline Value inverseOf(Value x) {
  return x.becomes(1 / x.number, -1 / x.number / x.number);
}

inline Value clampOf(Value x, double lowest, double highest) {
  return x.becomes(std::fmin(std::fmax(x.number, lowest), highest),
                   x.number > lowest && x.number < highest ? 1 : 0);
}

} // namespace cudaway::tests
