// What the names in a problem's formulas stand for.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace skerry::formula {

/// A number, a list or a matrix.
struct Parameter {
  std::vector<int> shape;
  int array = 0;
};

/// Another formula, read wherever its name is used.
struct Definition {
  std::string_view text;
};

/// A player's variable, with a subscript for the member of a family and then one for the element.
struct Variable {
  int group = 0;    ///< The player or family that owns it.
  int members = 0;  ///< 0 without that subscript.
  int size = 0;     ///< Likewise.
  int width = 0;    ///< All the numbers that one owner has.
  int offset = 0;   ///< Its place among those.
  int profile_array = 0;
  int own_array = 0;
  bool discrete = false;  ///< Whether its arrays have facts, which hold for it alone.
};

/// A name that the file declares further on.
struct Pending {
  std::string_view why;  ///< It cannot be used yet, as the rest of a sentence about it.
};

class Sheet;

using Symbol = std::variant<Parameter, Definition, Variable, std::shared_ptr<Sheet>, Pending>;
using Names = std::map<std::string, Symbol, std::less<>>;

/// Whose formula is being read.
struct Viewpoint {
  int group = -1;         ///< Nobody's.
  int members = 0;        ///< 0 where there is no `me`.
  bool unused = false;    ///< Nothing will evaluate it, so no subscript can be out of range.
  bool discrete = false;  ///< Variables may be whole numbers, and so subscripts.
  bool test = false;      ///< It will be split into conditions, so `all` and `any` stay whole.
};

}  // namespace skerry::formula
