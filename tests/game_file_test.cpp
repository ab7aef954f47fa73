// Game files, right and wrong.
#include <fmt/core.h>

#include <string>

#include "skerry/game.hpp"
#include "support.hpp"

namespace skerry::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

std::string error_in(const std::string& text) {
  return error_of([&] { Game::parse(text, "g.toml"); });
}

/// The formula starts at line 8, column 13.
std::string with_payoff(const std::string& formula) {
  return fmt::format(R"([parameters]
n = 3
cost = [1, 2, 3]

[players.firm]
count = "n"
variables = {{ q = [0, 1] }}
maximize = "{}"
)",
                     formula);
}

std::string with_player(const std::string& lines) { return "[players.a]\n" + lines + "\n"; }

std::string with_variables(const std::string& variables) {
  return with_player("variables = { " + variables + " }\nmaximize = '1'");
}

std::string repeat(const std::string& text, int times) {
  std::string all;
  for (int i = 0; i < times; ++i) {
    all += text;
  }
  return all;
}

struct Fault {
  std::string text;
  const char* place;
  const char* message;
};

void expect_faults(std::initializer_list<Fault> faults) {
  for (const auto& [text, place, message] : faults) {
    EXPECT_THAT(error_in(text),
                testing::AllOf(StartsWith(fmt::format("g.toml:{}", place)), HasSubstr(message)));
  }
}

TEST(GameFile, KeepsTheOrderOfPlayersAndVariables) {
  const Game game = Game::parse(R"(
title = "Zed first"
[parameters]
cap = [5, 6]
[players.zed]
count = 2
variables = { z = { bounds = [0, "cap[me]"], size = 2 }, a = ["-pi", 1] }
minimize = "a[me] + b"
[players."the other"]
variables.b = [1, 1]
maximize = 0
)");
  EXPECT_EQ(game.title(), "Zed first");
  EXPECT_EQ(game.players(), 3);
  EXPECT_EQ(game.variables(), 7);
  EXPECT_EQ(game.variable_name(4), "z[2][2]");
  EXPECT_EQ(game.bounds(4).upper, 6);
  EXPECT_EQ(game.variable_name(5), "a[2]");
  EXPECT_EQ(game.player_name(1), "zed[2]");
  EXPECT_EQ(game.player_name(2), "the other");
  EXPECT_TRUE(game.role_of(1).minimizes);
}

TEST(GameFile, AnErrorShowsThePlaceTheTextAndWhatWouldWork) {
  EXPECT_EQ(error_in(with_payoff("q[me] - cots[me]")),
            "g.toml:8:21: unknown name 'cots'; did you mean 'cost'?\n"
            "  maximize = \"q[me] - cots[me]\"\n"
            "                      ^~~~");
}

TEST(GameFile, FindsThePlaceInEveryKindOfString) {
  const std::string start = "variables = { x = [0, 1] }\nmaximize = ";
  expect_faults({
      {with_player(start + "'x + oops'"), "3:17", "'oops'"},
      {with_player(start + R"("x\t+\u0020oops")"), "3:23", "'oops'"},
      {with_player(start + "\"\"\"\nx +\n  oops\"\"\""), "5:3", "'oops'"},
      {with_player(start + "\"\"\"\r\nx +\r\n\r\n  oops\"\"\""), "6:3", "'oops'"},
      {with_player(start + "\"\"\"x + \\\n    oops\"\"\""), "4:5", "'oops'"},
      {with_player(start + "'''\nx × oops'''"), "4:5", "'oops'"},
      {"\ufeffdefine = { d = 'oops' }\n" + with_player(start + "'d'"), "1:17", "'oops'"},
      {"[define]\nunused = '1 + oops'\n" + with_player(start + "'x'"), "2:15", "'oops'"},
  });
}

TEST(GameFile, ExplainsWrongFormulas) {
  expect_faults({
      {with_payoff(""), "8:13", "ends where it needs a number"},
      {with_payoff("(1 + 2"), "8:19", "needs ')'"},
      {with_payoff("2q[me]"), "8:14", "to multiply, write *"},
      {with_payoff("n(1 + 2)"), "8:13", "n is not a function"},
      {with_payoff("0,5*n"), "8:14", "decimal point"},
      {with_payoff("n = 2"), "8:15", "compare with =="},
      {with_payoff("n²"), "8:14", "write ^2"},
      {with_payoff("1e999"), "8:13", "beyond double precision"},
      {with_payoff("sqr(n)"), "8:13", "did you mean 'sqrt'?"},
      {with_payoff("Log(n)"), "8:13", "did you mean 'log'?"},
      {with_payoff("log(n, 2)"), "8:13", "log takes one argument, but has 2"},
      {with_payoff("if(n, 2)"), "8:20", "if(test, a, b)"},
      {with_payoff("sum(q)"), "8:17", "sum(i in 1..n, x[i])"},
      {with_payoff("q*2"), "8:13", "as in q[me]"},
      {with_payoff("q[1][1]"), "8:17", "one subscript more"},
      {with_payoff("q[0]"), "8:15", "from 1 to 3"},
      {with_payoff("q[me + 1]"), "8:15", "this is 4 when me = 3"},
      {with_payoff("sum(j in 1..n, q[j - me])"), "8:30", "this is 0 when me = 1, j = 1"},
      {with_payoff("q[me/2]"), "8:15", "this is 0.5"},
      {with_payoff("cost[q[1]]"), "8:18", "cannot depend on a variable"},
      {with_payoff("sum(j in 1..2.5, j)"), "8:25", "whole numbers"},
      {with_payoff("sum(j in 1..n, j) + j"), "8:33", "unknown name 'j'"},
      {with_player("variables = { x = [0, 1] }\nmaximize = 'me'"), "3:13",
       "give the player a count"},
      {"[define]\nd = 'me'\n" + with_player("variables.x = [0, 1]\nmaximize = 'd'"), "5:13",
       "d uses me"},
      {"[define]\nd = 'j'\n" + with_payoff("sum(j in 1..n, d)"), "2:6", "cannot see the counter j"},
      {"[parameters]\nb = '2*a'\na = 1\n" + with_variables("x = [0, 1]"), "2:8", "move it above"},
      {with_variables("x = [0, 'y'], y = [0, 1]"), "2:24", "y is a variable"},
      {"[define]\na = 'b'\nb = 'a'\n" + with_payoff("a"), "3:6", "a uses b uses a"},
  });
}

TEST(GameFile, ExplainsWrongStructure) {
  expect_faults({
      {"", "1:1", "no players"},
      {"titel = 'x'", "1:1", "did you mean 'title'?"},
      {"[[players]]", "1:1", "[players.firm]"},
      {"title = “x”", "1:9", "straight quotes"},
      {"title =\u00a0'x'", "1:8", "no-break space"},
      {"```toml", "1:1", "Markdown fences"},
      {"title = 'x'\r[define]\r", "1:", "line ends"},
      {"title = 'caf\xe9'", "1:", "save the file as UTF-8"},
      {"[parameters]\na = 1,5", "2:6", "write numbers as 0.5"},
      {with_player("maximize = x*2"), "2:12", "goes in quotes"},
      {with_player("maximise = '1'"), "2:1", "did you mean 'maximize'?"},
      {with_player("maximize = '1'"), "1:10", "has no variables"},
      {with_player("variables = { x = [0, 1] }"), "1:10", "has no payoff"},
      {with_variables("x = [0, 1]") + "minimize = '1'", "4:12", "keep one"},
      {with_variables("x = [0, 1]") + "shared_constraints = []", "4:1", "first heading"},
      {with_variables("x = [0, 1]") + "count = 2.5", "4:9", "whole number"},
      {with_variables("x = [1, 0]"), "2:19", "lower one first"},
      {with_variables("x = [0, 2,5]"), "2:19", "a lower and an upper bound"},
      {with_variables("x = [0, inf]"), "2:23", "finite number"},
      {with_variables("x = { bound = [0, 1] }"), "2:21", "did you mean 'bounds'?"},
      {with_variables("x = { permutation = 3 }"), "2:21", "not supported"},
      {with_variables("x-1 = [0, 1]"), "2:15", "cannot be a name"},
      {"[parameters]\nx = 1\n" + with_variables("x = [0, 1]"), "4:15", "already a parameter"},
      {"[parameters]\nw = [[1, 2], [3]]\n" + with_variables("x = [0, 1]"), "2:14", "a list of 2"},
      {"[parameters]\nw = true\n" + with_variables("x = [0, 1]"), "2:5", "expected a number"},
  });
}

TEST(GameFile, RefusesWhatPassesALimit) {
  std::string doubling = "[define]\nd0 = 'q[me]'\n";
  for (int i = 1; i < 300; ++i) {
    doubling += fmt::format("d{0} = 'd{1}*d{1}'\n", i, i - 1);
  }
  expect_faults({
      {with_payoff(repeat("(", 100'000)), "8:", "limit of 200"},
      {with_payoff(repeat("-", 100'000)), "8:", "limit of 200"},
      {with_payoff(repeat("0 or (", 100'000)), "8:", "limit of 200"},
      {with_payoff(repeat("not ", 100'000)), "8:", "limit of 200"},
      {with_payoff(repeat("2^", 100'000)), "8:", "limit of 200"},
      {doubling + with_payoff("d299"), "", "limit of 200"},
      {with_payoff(repeat("sum(i in 1..2, ", 9)), "8:", "limit of 8"},
      {with_payoff("sum(i in 1..1e8, i)"), "8:22", "limit is 10000000"},
      {with_payoff("sum(i in 1..1e6, sum(j in 1..1e6, sin(i*j*q[me])))"), "8:12", "operations"},
      {with_payoff("sum(i in 1..1e6, sum(j in 1..1e6, q[mod(i*j, 3) + 1]))"),
       "8:", "too many cases"},
      {with_variables("x = [0, 1]") + "count = 1e9", "4:9", "from 1 to 100000"},
      {with_variables("x = { bounds = [0, 1], size = 1e4 }") + "count = 1e4", "2:15",
       "1000000 in all"},
      {with_payoff(repeat("1 + ", 600'000)), "8:12", "limit of 1,000,000"},
      {"[parameters]\np = 'sum(i in 1..1e7, sin(i)*cos(i))'\n" + with_variables("x = [0, 1]"),
       "2:5", "limit of 2e9"},
      {"a = " + repeat("[", 100'000), "1:", "depth"},
      {repeat("a.", 1'000'000) + "a = 1", "1:", "limit of 256"},
      {"[" + repeat("'a' . ", 1'000'000) + "a]", "1:", "limit of 256"},
  });
  EXPECT_EQ(error_in(doubling.substr(0, doubling.find("d100 ")) + with_payoff("d99")), "no error");
}

}  // namespace
}  // namespace skerry::test
