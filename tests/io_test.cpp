// Files and the kernel cache.
#include <cstdlib>
#include <filesystem>
#include <iterator>
#include <string>

#include "cuda/cache.hpp"
#include "io/files.hpp"
#include "support.hpp"

namespace skerry::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class Files : public testing::Test {
 protected:
  void SetUp() override {
    std::string name = fs::temp_directory_path() / "skerry-XXXXXX";
    folder = mkdtemp(name.data());
    setenv("XDG_CACHE_HOME", folder.c_str(), 1);
  }
  void TearDown() override {
    unsetenv("XDG_CACHE_HOME");
    fs::remove_all(folder);
  }

  std::string cached(std::string_view recipe) {
    return cuda::cached(recipe, [&] { return "kernel " + std::to_string(++made); });
  }

  fs::path folder;
  int made = 0;
};

TEST_F(Files, AreReplacedThroughLinksAndKeepTheirPermissions) {
  io::write_file(folder / "a", "old");
  fs::permissions(folder / "a", fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink("a", folder / "link");
  io::write_file(folder / "link", "new");
  EXPECT_EQ(io::read_file(folder / "a", 10), "new");
  EXPECT_EQ(fs::status(folder / "a").permissions(), fs::perms::owner_read | fs::perms::owner_write);
  EXPECT_EQ(std::distance(fs::directory_iterator(folder), {}), 2);
}

TEST_F(Files, FailWithTheirNameAndTheCause) {
  EXPECT_THAT(error_of([&] { io::read_file(folder / "none", 10); }),
              HasSubstr("none: No such file"));
  EXPECT_THAT(error_of([&] { io::read_file(folder, 10); }), HasSubstr("Is a directory"));
  EXPECT_THAT(error_of([] { io::read_file("/dev/zero", 1 << 20); }), HasSubstr("limit of 1 MiB"));
  EXPECT_THAT(error_of([] { io::write_file("/dev/full", "x"); }), HasSubstr("No space left"));
  EXPECT_THAT(error_of([&] { io::require_writable(folder / "no" / "x"); }),
              HasSubstr("No such file"));
}

TEST_F(Files, TheCacheMakesEachKernelOnce) {
  EXPECT_EQ(cached("a"), "kernel 1");
  EXPECT_EQ(cached("b"), "kernel 2");
  EXPECT_EQ(cached("a"), "kernel 1");
}

TEST_F(Files, TheCacheMendsADamagedEntry) {
  cached("a");
  const fs::path entry = *fs::directory_iterator(folder / "skerry");
  io::write_file(entry, io::read_file(entry, 100) + "!");
  EXPECT_EQ(cached("a"), "kernel 2");
  EXPECT_EQ(cached("a"), "kernel 2");
  io::write_file(entry, "");
  EXPECT_EQ(cached("a"), "kernel 3");
}

TEST_F(Files, ACacheThatCannotBeWrittenOnlyCostsTime) {
  io::write_file(folder / "skerry", "a file where the folder should be");
  EXPECT_EQ(cached("a"), "kernel 1");
  EXPECT_EQ(cached("a"), "kernel 2");
}

}  // namespace
}  // namespace skerry::test
