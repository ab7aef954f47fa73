#include "formula/file_command.hpp"

#include <fmt/core.h>

#include "formula/file_variables.hpp"

namespace skerry::formula {

Command read_command(const io::TomlFile& file, Declarations& declarations, Graph& graph,
                     const toml::node& node, const std::filesystem::path& path, int offset) {
  constexpr int max_size = 10'000;
  Command command{.folder = std::filesystem::absolute(path).parent_path()};
  const toml::node* run = &node;
  const toml::node* outputs = nullptr;
  if (const toml::table* details = node.as_table()) {
    file.allow_keys(*details, {"run", "timeout", "outputs", "noisy"});
    run = details->contains("run") ? details->get("run") : run;
    outputs = details->get("outputs");
    if (const toml::node* timeout = details->get("timeout")) {
      command.timeout = declarations.numbers(*timeout, {}).front();
      if (command.timeout <= 0) {
        file.fail(timeout->source(), "the timeout must be above 0 seconds");
      }
    }
  }
  if (!run->is_array() || run->as_array()->empty()) {
    file.fail(
        run->source(),
        R"(expected the program and its arguments as a list, as in run = ["python3", "model.py"])");
  }
  for (const toml::node& argument : *run->as_array()) {
    command.arguments.emplace_back(file.string(argument, "an argument in quotes"));
  }

  const auto add_output = [&](std::string_view name, const toml::node& where, int size) {
    declarations.declare(name, where.source(), place_variable(graph, offset, size));
    offset += std::max(1, size);
    for (int k = 1; k <= std::max(1, size); ++k) {
      command.outputs.push_back(size > 0 ? fmt::format("{}[{}]", name, k) : std::string(name));
    }
  };
  for (const toml::node* output : io::TomlFile::one_or_many(outputs)) {
    if (const toml::table* lists = output->as_table()) {
      for (const auto [name, size] : io::TomlFile::entries(*lists)) {
        add_output(name->str(), *size, declarations.count(*size, "a list's length", max_size));
      }
    } else {
      add_output(file.string(*output, "a name in quotes"), *output, 0);
    }
  }
  if (command.outputs.empty()) {
    add_output("output", node, 0);
  }
  return command;
}

}  // namespace skerry::formula
