// Problem files, through the models that they give.

#include <fmt/core.h>

#include <cmath>
#include <numbers>

#include "cuda/compiler.hpp"
#include "io/table.hpp"
#include "skerry/command.hpp"
#include "skerry/detail/array.hpp"
#include "skerry/optimize.hpp"
#include "support.hpp"

namespace skerry::test {
namespace {

using Numbers = std::vector<double>;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

/// The outputs of the last of `count` candidates. The other lanes hold rubbish.
template <class Value = double>
Numbers outputs_at(const Problem& problem, const Numbers& x, int count = 70) {
  constexpr std::size_t stride = 96;
  const detail::Array<Value> values(x.size() * stride, -1e30F);
  const detail::Array<Value> outputs(problem.goals().outputs() * stride, 0);
  for (std::size_t k = 0; k < x.size(); ++k) {
    values.data()[k * stride + count - 1] = static_cast<Value>(x[k]);
  }
  if constexpr (std::is_same_v<Value, float>) {
    problem.model()->evaluate_single({values.data(), outputs.data(), stride, count});
  } else {
    EXPECT_TRUE(problem.model()->evaluate({values.data(), outputs.data(), stride, count},
                                          detail::Run(1, {})));
  }
  Numbers last(problem.goals().outputs());
  for (std::size_t j = 0; j < last.size(); ++j) {
    last[j] = outputs.data()[j * stride + count - 1];
  }
  return last;
}

Problem with(const std::string& goals) {
  return Problem::parse(goals + R"(
    parameters.d = [[0, 1, 2], [10, 0, 20], [100, 200, 0]]
    [variables]
    x = { bounds = [-9, 9], size = 3 }
    k = { integer = [1, 3] }
    t = { permutation = 3 })");
}

Numbers amounts(const std::string& test) {
  Numbers all =
      outputs_at(with("minimize = '0'\nconstraints = '" + test + "'"), {-1, 2, 5, 2, 3, 1, 2});
  all.erase(all.begin());
  return all;
}

TEST(FormulaModel, ObjectivesKeepTheFilesOrderAndAreAllMinimised) {
  const Problem problem =
      with("maximize = 'k'\nminimize = ['x[1]*x[2]', 'sum(i in 1..3, d[i][1])']");
  EXPECT_THAT(outputs_at(problem, {-1, 2, 5, 2, 3, 1, 2}), ElementsAre(-2, -2, 110));
  EXPECT_EQ(problem.objectives[0].name, "k");
}

TEST(FormulaModel, ATestGivesTheAmountsThatItFailsBy) {
  EXPECT_THAT(amounts("x[1] == 3 and 0 <= x[2] <= 1"),
              ElementsAre(-2, 1, testing::DoubleNear(-4, 1e-14)));
  EXPECT_THAT(amounts("1e-9*x[1] == 2e-9"), ElementsAre(testing::DoubleNear(-1.5, 1e-14)));
  EXPECT_THAT(amounts("all(i in 1..3, x[i] >= 1)"), ElementsAre(2, -1, -4));
  EXPECT_THAT(amounts("all(i in 1..1001, x[2] <= i/2)"), ElementsAre(3));
  EXPECT_THAT(amounts("all(i in 1..3, all(j in i + 1..3, x[i] >= x[j]))"),
              testing::UnorderedElementsAre(3, 6, 3));
  EXPECT_THAT(amounts("any(i in 1..3, x[i] >= 7)"), ElementsAre(2));
  EXPECT_THAT(amounts("not (x[2] > 1 and x[3] > 1)"), ElementsAre(1));
  EXPECT_THAT(amounts("sqrt(x[1]) >= 1 or x[1] <= 0"), ElementsAre(0));
  EXPECT_THAT(amounts("k < 2 and k != 2 and k >= 10"), testing::UnorderedElementsAre(1, 1, 8));
  EXPECT_GT(amounts("x[2] < 2").at(0), 0);
  EXPECT_THAT(amounts("1 <= 0"), ElementsAre(1));
  EXPECT_THAT([] { amounts("x[1] + 1"); },
              ThrowsMessage<Error>(HasSubstr("a constraint is a test")));
}

TEST(FormulaModel, SubscriptsMayDependOnVariablesInEitherPrecisionAndAnyBatch) {
  const Problem problem = with(
      "minimize = ['sum(i in 1..3, d[t[i]][t[mod(i, 3) + 1]])', 'x[t[k]] + x[k]', "
      "'x[round(x[2])]', 'x[k + 2]']");
  for (const int count : {1, 7, 12, 20, 70}) {
    const auto expected = ElementsAre(121, 1, 2, testing::IsNan());
    EXPECT_THAT(outputs_at<double>(problem, {-1, 2, 5, 2, 3, 1, 2}, count), expected);
    EXPECT_THAT(outputs_at<float>(problem, {-1, 2, 5, 2, 3, 1, 2}, count), expected);
  }
  EXPECT_THAT([] { with("minimize = 'x[k + 3]'"); },
              ThrowsMessage<Error>(HasSubstr("from 4 to 6")));
  EXPECT_THAT([] { with("minimize = 'x[x[1]]'"); },
              ThrowsMessage<Error>(HasSubstr("integer variable")));
}

TEST(FormulaModel, WholeNumbersBeyondAFloatStayExactInSinglePrecision) {
  const Problem problem = with("minimize = 'x[(k*50000000 + 1) - k*50000000]'");
  EXPECT_THAT(outputs_at<float>(problem, {-1, 2, 5, 2, 3, 1, 2}), ElementsAre(-1));
}

TEST(FormulaModel, SinesAndCosinesAreRightAtEveryScaleAndNearTheirZeros) {
  const Problem problem = with("minimize = ['sin(x[1])', 'cos(x[1])']");
  for (int k = -400; k <= 400; ++k) {
    for (const double x : {k * std::numbers::pi / 2, k * 2621.7, std::ldexp(k, k / 8)}) {
      EXPECT_THAT(outputs_at(problem, {x, 0, 0, 1, 1, 2, 3}, 96),
                  ElementsAre(testing::DoubleEq(std::sin(x)), testing::DoubleEq(std::cos(x))));
    }
  }
}

TEST(FormulaModel, LongLoopsGiveOneCandidateTheBitsThatABlockGets) {
  const Problem problem = with(
      "minimize = ['k + sum(i in 1..999, (sin(i*x[k]) - sqrt(i))^2/max(j in 1..300, "
      "j*x[3]/cbrt(j)))', 'x[t[1]]']");
  const Numbers x{-1, 2.1, 5, 2, 3, 1, 2};
  EXPECT_EQ(outputs_at(problem, x, 1), outputs_at(problem, x, 70));
}

TEST(FormulaModel, MachineCodeGivesWhatTheInterpreterDoesForAnyBatch) {
  // Small whole numbers, so that single precision, which is always interpreted, is exact too.
  const Problem problem = with(
      "minimize = ['sum(i in 1..2, sum(j in 1..3, 3*(x[i+1] - x[j]^2)^2 + (d[i][j] - x[4-j])*i))',"
      "'abs(x[1]) - -x[2]*k + 20/x[3] + x[3]/x[2] + sqrt(x[3] + 4) + exp(x[1] + 1) + (7 - k)',"
      "'2*max(x[1], x[2]) + x[k]*x[1] - x[3]*x[3]*k + 1']");
  for (const int count : {1, 5, 9, 17, 33, 70, 96}) {
    const Numbers x{-1, 2, 5, 2, 3, 1, 2};
    EXPECT_EQ(outputs_at(problem, x, count), outputs_at<float>(problem, x, count)) << count;
  }
}

TEST(FormulaModel, IdentityFollowsMeaningAndNotLayout) {
  const auto identity = [](const std::string& goals) { return with(goals).model()->identity(); };
  const std::string plain = identity("minimize = 'x[1]^2 + 1'");
  EXPECT_EQ(plain, identity("# Note\r\ntitle = 'A'\r\nminimize = '''x[1] ** 2\r\n + 1.0'''"));
  EXPECT_NE(plain, identity("maximize = 'x[1]^2 + 1'"));
  EXPECT_NE(plain, identity("minimize = 'x[1]^2 + 2'"));
}

TEST(GpuModel, CompilesForEitherCrewAndPrecision) {
  if (!cuda::has_compiler()) {
    GTEST_SKIP() << "needs NVRTC";
  }
  const Problem problem = with(
      "minimize = ['sum(i in 1..40, cos(i*x[k])*sum(j in 1..50, d[t[1]][t[2]]/j))', '3']\n"
      "constraints = 'all(i in 1..3, x[i] < sqrt(i))'");
  const detail::GpuModel model = problem.model()->gpu().value_or(detail::GpuModel{});
  EXPECT_EQ(model.longest_loop, 50);
  for (const char* value : {"float", "double"}) {
    const std::string source = fmt::format(R"(#include "coding.hpp"
#include "crew.cuh"
using namespace skerry;
using namespace skerry::kernel;
using Value = {};
{}
extern "C" __global__ void evolve(const double* constants, const Value* x, Value* out) {{
  Model{{}}(cuda::Solo{{}}, constants, {{x, 32}}, out);
  Model{{}}(cuda::Crew{{8}}, constants, {{x, 32}}, out + Model::outputs);
}})",
                                           value, model.source(32));
    EXPECT_THAT(cuda::compile(source, 90), testing::StartsWith("\177ELF"));
  }
}

TEST(Table, FilesAsSpreadsheetsSaveThemGiveTheSameNumbers) {
  for (const char* text :
       {"t,y\n0.5,1250.5\n2,-3\n", "\ufefft;y\r\n0,5;1.250,5\r\n\r\n2;-3\r\n;\r\n",
        "Readings, May\n\nt\ty\n0.5\t1,250.5\n2\t−3", "sep=|\nt|y\n0.5|1 250.5\n2|-3\n",
        "Readings,,\nt,y,note\r0.5,\"1,250.5\",\"a \"\"b\"\"\nc\"\r2,-3,\r", "y\n1250,5\n-3\n",
        "t   y\n 0.5 1250.5\n2\t-3 \n", "Date:,May\r\n,\r\nt,y\r\n0,1250.5\r\n1,-3",
        ",y\n0,1250.5\n1,-3\n"}) {
    const io::Table table("table", text);
    EXPECT_THAT(table.numbers(table.column("y")), ElementsAre(1250.5, -3)) << text;
  }
}

TEST(Table, FaultsAndAmbiguitiesAreNamedByLineAndColumn) {
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"t;y\n1;1.250\n", "table:2:3: 1.250 could be 1.25 or 1250"},
           {"t;y\n1;1,5\n2;2.5\n", "table:3:3: the decimal mark"},
           {"t,y\n1,2\n3,\n", "table:3:3: y has no finite number"},
           {"t,y\n1,2\n3,4,5\n6,7\n", "table:3:5: this row has 3 cells"},
           {"t,y\n1,2\n3,\"4\n", "table:3:3: this quote"},
           {"t,y\na,2\nTotal,2\n", "table:3:1: this row of totals"}}) {
    const auto read = [&given = text] { return io::Table("table", given).complete_numbers(1); };
    EXPECT_THAT(read, ThrowsMessage<Error>(HasSubstr(message)));
  }
}

TEST(Table, WrittenTextIsNoFormula) { EXPECT_EQ(io::text_cell("=A1,\"b\""), R"("'=A1,""b""")"); }

TEST(Command, AProgramIsAProblemsFunction) {
  const Problem problem =
      problem_of({Variable::integer(3, 6)}, {.arguments = {"sed", "s/.*://;s/}//"}});
  EXPECT_THAT(optimize(problem).best().objectives, ElementsAre(3));
}

}  // namespace
}  // namespace skerry::test
