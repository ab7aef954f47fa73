// From a problem file to a checked problem.
#include "optimize/problem_file.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "formula/conditions.hpp"
#include "formula/file_command.hpp"
#include "formula/identity.hpp"
#include "formula/lexer.hpp"
#include "formula/model.hpp"
#include "formula/parser.hpp"
#include "io/files.hpp"
#include "io/numbers.hpp"
#include "optimize/command_model.hpp"
#include "optimize/problem_variables.hpp"

namespace skerry {
namespace detail {
namespace {

namespace fs = std::filesystem;
using formula::Id;
using io::TomlFile;

constexpr std::size_t max_file_bytes = std::size_t{16} << 20;
constexpr formula::Viewpoint candidate{.group = 0, .discrete = true};

class Reader {
 public:
  Reader(const TomlFile& file, const fs::path& path)
      : file_(file),
        path_(path),
        declarations_(file, path.parent_path(), graph_),
        variables_(read_variables(file, declarations_, graph_)) {}

  ProblemFile read() {
    std::optional<Command> command;
    if (const toml::node* node = file_.root().get("command")) {
      // Formulas see its outputs as variables that come after the others.
      command = formula::read_command(file_, declarations_, graph_, *node, path_,
                                      Problem(variables_).size());
    }
    read_objectives(command);
    const std::vector<std::string> constraints = read_constraints();
    declarations_.check_definitions(true);

    const toml::node& root = file_.root();
    const auto formulas = file_.at(root, [&] {
      const std::string identity = formula::identity_of(graph_, declarations_.names(), texts_);
      return std::make_shared<formula::FormulaModel>(graph_, outputs_, identity);
    });
    std::shared_ptr<const Model> model = formulas;
    std::shared_ptr<CommandModel> program;
    std::vector<fs::path> files = declarations_.files();
    files.push_back(path_);
    if (command) {
      model = program = std::make_shared<CommandModel>(*command, variables_, formulas);
      for (const std::string& argument : command->arguments) {
        files.push_back(command->folder / argument);
      }
    }
    Problem problem = file_.at(root, [&] { return Problem(variables_, goals_, model); });
    problem.objectives = aims_;
    problem.costly = command.has_value();
    if (const toml::node* title = file_.root().get("title")) {
      problem.title = file_.string(*title, "a title in quotes");
    }
    problem.starts = read_starts(file_, declarations_, problem);
    return {std::move(problem), constraints, std::move(files), std::move(program)};
  }

 private:
  Id read_formula(const toml::node& node, std::string_view role) {
    texts_.push_back(role);
    texts_.push_back(file_.string(node, R"(a formula in quotes, such as "x^2 + y")"));
    return declarations_.formula(node, candidate);
  }

  void read_objectives(const std::optional<Command>& command) {
    for (const auto [key, value] : TomlFile::entries(file_.root())) {
      if (*key != "minimize" && *key != "maximize") {
        continue;
      }
      for (const toml::node* node : TomlFile::one_or_many(value)) {
        const Id id = read_formula(*node, key->str());
        const std::string_view text = io::trim(texts_.back());
        aims_.push_back({formula::is_name(text) ? std::string(text) : "", *key == "maximize"});
        outputs_.push_back(aims_.back().maximized ? graph_.apply(kernel::Op::negate, id) : id);
      }
    }
    if (aims_.empty() && command && command->outputs.size() == 1) {
      texts_ = {"minimize", command->outputs.front()};
      aims_.push_back({command->outputs.front()});
      outputs_.push_back(formula::parse(graph_, declarations_.names(), candidate, texts_.back()));
    }
    if (aims_.empty()) {
      file_.fail(
          {},
          R"(the problem has no objective; start the file with minimize = "..." or maximize = "...")");
    }
    for (std::size_t j = 0; j < aims_.size(); ++j) {
      if (aims_[j].name.empty()) {
        aims_[j].name = aims_.size() == 1 ? "objective" : fmt::format("objective {}", j + 1);
      }
    }
    goals_.objectives = static_cast<int>(aims_.size());
  }

  std::vector<std::string> read_constraints() {
    std::vector<std::pair<formula::Condition, std::string_view>> all;
    for (const toml::node* node : TomlFile::one_or_many(file_.root().get("constraints"))) {
      const Id test = read_formula(*node, "constraint");
      for (const auto condition : file_.at(*node, [&] { return conditions_of(graph_, test); })) {
        all.emplace_back(condition, io::trim(texts_.back()));
      }
    }
    std::vector<std::string> texts;
    for (const bool equalities : {false, true}) {
      for (const auto& [condition, text] : all) {
        if (condition.equality == equalities) {
          ++(equalities ? goals_.equalities : goals_.inequalities);
          outputs_.push_back(condition.amount);
          texts.emplace_back(text);
        }
      }
    }
    return texts;
  }

  const TomlFile& file_;
  const fs::path& path_;
  formula::Graph graph_;
  formula::Declarations declarations_;
  std::vector<Variable> variables_;
  Goals goals_;
  std::vector<Aim> aims_;
  std::vector<Id> outputs_;
  std::vector<std::string_view> texts_;  ///< Each formula, after a word for its role.
};

}  // namespace

ProblemFile ProblemFile::read(const fs::path& path) {
  return parse(io::read_file(path, max_file_bytes), path);
}

ProblemFile ProblemFile::parse(std::string text, const fs::path& path) {
  const TomlFile file(path.string(), std::move(text));
  file.refuse_keys(file.root(), {"players"}, "this is a game, which is for skerry nash");
  file.allow_keys(file.root(), {"title", "minimize", "maximize", "constraints", "start",
                                "variables", "parameters", "define", "data", "command"});
  formula::refuse_strays(file, {"minimize", "maximize", "constraints"});
  if (const toml::table* command = file.root()["command"].as_table()) {
    file.refuse_keys(*command, {"noisy"}, "only a game's command may be noisy");
  }
  return Reader(file, path).read();
}

}  // namespace detail

Problem Problem::read(const std::filesystem::path& path) {
  return detail::ProblemFile::read(path).problem;
}

Problem Problem::parse(std::string text, const std::filesystem::path& path) {
  return detail::ProblemFile::parse(std::move(text), path).problem;
}

}  // namespace skerry
