// Formulas as one graph. Equal terms are one node, constants are folded as nodes are made, and
// loops stay loops. Only rewrites that leave every rounding as it was are made here.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "cpu/program.hpp"

namespace skerry::formula {

using cpu::Function;
using cpu::Space;
using kernel::Op;

/// A node's number. Operands always have lower numbers than their users.
using Id = int;
inline constexpr Id no_node = -1;

/// A counter from 0. Loops inside it have higher levels, and loops beside it the same one, so equal
/// terms under equal ranges are one node.
struct Loop {
  int level = 0;
  int count = 1;

  [[nodiscard]] std::uint32_t bit() const { return 1U << level; }
  bool operator==(const Loop&) const = default;
};

inline constexpr int member_level = 0;  ///< Which player of a family.
inline constexpr int slope_level = 1;   ///< Which variable a derivative is for.
inline constexpr int first_user_level = 2;

/// What is certain of a value before any variable is known.
struct Facts {
  double least = -kernel::infinity<double>();
  double most = kernel::infinity<double>();
  bool whole = false;  ///< An integer that 32 bits hold.

  /// Finite, and so not NaN.
  [[nodiscard]] bool bounded() const { return most - least < kernel::infinity<double>(); }
};

struct Array {
  Space space = Space::constants;
  int offset = 0;
  int size = 1;
  bool variable = false;  ///< Whether it depends on anybody's variables.
  Facts facts{};
};

enum class Kind : std::uint8_t { constant, index, load, exact, call, reduce };

/// What makes a node the node it is.
struct Term {
  Kind kind = Kind::constant;
  Op op = Op::add;  ///< For `exact` and `reduce`.
  Function function = Function::exp;
  std::array<Id, 3> args{no_node, no_node, no_node};
  Loop loop{};  ///< For `index` and `reduce`.
  int array = 0;
  std::uint64_t bits = 0;  ///< A constant's.

  [[nodiscard]] std::span<const Id> operands() const;
  bool operator==(const Term&) const = default;
};

struct Node : Term {
  std::uint32_t free = 0;  ///< The levels whose counters it depends on.
  bool variable = false;   ///< Whether it depends on anybody's variables.
  bool own = false;        ///< Whether it depends on the candidate's.
  Facts facts{};
};

struct FunctionInfo {
  std::string_view name;
  int arity;
  double (*evaluate)(double, double);
};

/// In the order of `Function`.
std::span<const FunctionInfo> functions();

/// The value that a reduction starts from.
double identity(Op op);

class Graph {
 public:
  /// By value, as making a node may move all the others.
  Node operator[](Id id) const { return nodes_[id]; }
  [[nodiscard]] std::size_t size() const { return nodes_.size(); }
  [[nodiscard]] const Array& array(int number) const { return arrays_[number]; }
  [[nodiscard]] std::span<const double> constants() const { return constants_; }

  /// Counts work done while the formulas are read, and throws once there has been too much in all.
  void spend_tokens(std::size_t count);
  void spend_operations(double count);

  int add_array(const Array& array);
  int add_constants(std::span<const double> values);

  Id constant(double value);
  Id index(Loop loop);
  /// An address that might leave the array is kept inside it.
  Id load(int array, Id address);
  Id apply(Op op, Id a, Id b = no_node, Id c = no_node);
  Id call(Function function, Id a, Id b = no_node);
  /// Folds `body` over `loop` with add, multiply, minimum or maximum.
  Id reduce(Op op, Loop loop, Id body);

  Id add(Id a, Id b) { return apply(Op::add, a, b); }
  Id subtract(Id a, Id b) { return apply(Op::subtract, a, b); }
  Id multiply(Id a, Id b) { return apply(Op::multiply, a, b); }
  Id divide(Id a, Id b) { return apply(Op::divide, a, b); }
  Id select(Id test, Id yes, Id no) { return apply(Op::select, test, yes, no); }
  Id is_zero(Id a) { return apply(Op::equal, a, constant(0)); }
  /// Whether `position` is one of 0 to `count` - 1.
  Id within(Id position, int count);
  /// `position` if it is one of those, and otherwise any one of them.
  Id confine(Id position, int count);

  /// The same operation on other operands.
  Id rebuild(Id id, const std::function<Id(Id)>& operand);

  [[nodiscard]] std::optional<double> value(Id id) const;

  /// A whole number as a node, or `no_node`, plus a constant.
  struct Shifted {
    Id base;
    double shift;
  };
  [[nodiscard]] Shifted shifted(Id id) const;

 private:
  struct Hash {
    std::size_t operator()(const Term& term) const;
  };

  Id intern(const Term& term);
  Id exact(Op op, Id a, Id b = no_node, Id c = no_node);
  std::optional<Id> drop_neutral(Op op, Id a, Id b, Id c);
  std::optional<Id> gather_shifts(Op op, Id a, Id b);
  Id shift(Id base, double by);
  Id power(Id base, int exponent);

  std::vector<Node> nodes_;
  std::unordered_map<Term, Id, Hash> known_;
  std::vector<Array> arrays_;
  std::vector<double> constants_;
  std::size_t tokens_ = 0;
  double operations_ = 0;
};

}  // namespace skerry::formula
