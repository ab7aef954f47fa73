// What a Python program gives as objectives, payoffs and constraints, in any mix.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "call.hpp"
#include "skerry/detail/model.hpp"

namespace skerry::python {

/// Candidates, a row for each of `width` numbers. In a game these replace those of `profile` from
/// `first` on.
struct Points {
  const double* values = nullptr;
  int stride = 0;
  int count = 0;
  int width = 0;
  std::span<const double> profile{};
  int first = 0;
  std::optional<int> member{};  ///< Of a family.

  [[nodiscard]] int size() const {
    return profile.empty() ? width : static_cast<int>(profile.size());
  }
  void copy_point(int i, double* x) const;
  void copy_row(int k, double* row) const;
};

/// Each `add` but the last appends to a list of results, and returns the place of its first.
class Functions {
 public:
  enum class Manner : unsigned char {
    each,      ///< f(x, *args), for a point.
    together,  ///< f(x, *args), with a column for each point.
    farmed,    ///< f(x, results, done, halted), with a row of x for each point.
  };

  explicit Functions(Call& call) : call_(call) {}

  int add_formulas(std::shared_ptr<const detail::Model> model, int width);
  int add_matrix(nb::handle matrix);
  /// `form` has a letter for each parameter: x for the point, i or l for its size as an int or a
  /// long, and d for `data`.
  int add_native(std::uintptr_t address, const std::string& form, std::uintptr_t data);
  /// `callee` is the `Callee` that sees to any unusual result or exception.
  int add_python(nb::object function, nb::tuple args, int width, Manner manner, nb::object callee);
  /// The next output is `sign * (result - bound)`.
  void add_output(int result, double sign, double bound);

  [[nodiscard]] int outputs() const { return static_cast<int>(outputs_.size()); }
  [[nodiscard]] bool has_python() const { return !pythons_.empty(); }
  [[nodiscard]] const std::string& identity() const { return identity_; }

  /// Fills a row of `out` for each output, with NaN where a candidate is left undone. It passes
  /// over those that are done, and stops early if `run` halts. Without Python, many threads may
  /// call it at once.
  void evaluate(const Points& points, double* out, std::span<char> done,
                const detail::Run* run) const;

 private:
  /// A row of `count` for each result.
  struct Results {
    std::vector<double> numbers;
    std::size_t count;

    double* operator[](int result) { return numbers.data() + result * count; }
  };
  struct Python {
    nb::handle function;
    nb::handle args;
    int first;
    int width;
    Manner manner;
    nb::handle callee;

    [[nodiscard]] nb::object operator()(nb::handle x, const Points& points) const;
    /// Evaluates the point in row `i` of `x`.
    void evaluate(nb::handle x, const Points& points, Results& results, int i) const;
    void store_one(nb::handle value, Results& results, int i) const;
    void store_all(nb::handle value, Results& results) const;
  };
  struct Output {
    int result;
    double sign;
    double bound;
  };

  int add(int width, std::function<void(const Points&, double*)> fill);
  void call_together(const Points& points, Results& results) const;
  void call_each(const Points& points, Results& results, std::span<char> done,
                 const detail::Run* run) const;
  void call_farm(const Points& points, Results& results, std::span<char> done,
                 const detail::Run* run) const;

  Call& call_;
  int results_ = 0;
  std::vector<std::function<void(const Points&, Results&)>> natives_;
  std::vector<Python> pythons_;
  std::vector<Output> outputs_;
  std::string identity_;
};

}  // namespace skerry::python
