// The reader names the line and the cause of each fault.
#include <gtest/gtest.h>

#include "matrix_market/reader.hpp"

namespace {

// Whether reading `text` fails with a message that starts with `expected`.
testing::AssertionResult fails(const std::string& text, const std::string& expected) {
  try {
    matrix_market::parse(text, "a.mtx");
  } catch (const matrix_market::Error& error) {
    if (std::string_view(error.what()).starts_with("a.mtx: " + expected)) {
      return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << error.what();
  }
  return testing::AssertionFailure() << "it was read";
}

std::string banner(const std::string& form) { return "%%MatrixMarket matrix " + form + "\n"; }
std::string real(const std::string& body) { return banner("coordinate real general") + body; }

TEST(MatrixMarketErrors, NotMatrixMarket) {
  EXPECT_TRUE(fails("", "line 1: the file is empty"));
  EXPECT_TRUE(fails("% a\n", "line 1: the file ends without a banner"));
  EXPECT_TRUE(fails("% a\n2 2 1\n1 1 1\n", "line 2: expected a banner"));
  EXPECT_TRUE(fails("\x1F\x8B\x08", "line 1: this is not text"));
  EXPECT_TRUE(fails(std::string("a\0b", 3), "line 1: this is not text"));
}

TEST(MatrixMarketErrors, ControlCharacters) {
  const std::string null(1, '\0');
  EXPECT_EQ(matrix_market::parse(real("% a" + null + "\n1 1 1\n1 1 2.5\n"), "a.mtx").real.at(0),
            2.5);
  EXPECT_TRUE(fails(real("1 1 1\n1 1 2" + null), "line 3: '2\\x00' is not a number"));
  EXPECT_TRUE(fails(real("1 1 1\n\x1B[32m1 1 2"), "line 3: '\\x1B[32m1' is not a row index"));
  EXPECT_TRUE(
      fails("%" + null + "%" + null + "\n", "line 1: this is not text, as it has NUL bytes"));
}

TEST(MatrixMarketErrors, Banner) {
  EXPECT_TRUE(fails("%%MatrixMarket vector array real general", "line 1: the banner has 'vector'"));
  EXPECT_TRUE(fails(banner("coordinate"), "line 1: the banner has nothing where it needs real"));
  EXPECT_TRUE(fails(banner("coordinate real symetric"), "line 1: the banner has 'symetric'"));
  EXPECT_TRUE(fails(banner("array real symmetric skew"), "line 1: the banner has two symmetries"));
  EXPECT_TRUE(fails(banner("array pattern general"), "line 1: an array cannot be a pattern"));
}

TEST(MatrixMarketErrors, SizeLine) {
  EXPECT_TRUE(fails(real("% a\n"), "line 2: the file ends before its size line"));
  EXPECT_TRUE(fails(real("2 2\n"), "line 2: expected the size line 'ROWS COLUMNS ENTRIES'"));
  EXPECT_TRUE(fails(real("-2 2 0\n"), "line 2: '-2' is not a number of rows"));
  EXPECT_TRUE(fails(real("2 2 x\n"), "line 2: 'x' is not a number of entries"));
  EXPECT_TRUE(fails(banner("array real symmetric") + "2 3\n",
                    "line 2: a matrix with a symmetry must be square, but this one is 2 by 3"));
}

TEST(MatrixMarketErrors, SizesBeyondTheLimitsOrTheFile) {
  EXPECT_EQ(matrix_market::parse(real("268435456 1 0"), "a.mtx").rows, 268435456);
  EXPECT_TRUE(fails(real("1 268435457 0"),
                    "line 2: '268435457' columns are beyond the limit of 268435456"));
  EXPECT_TRUE(
      fails(real("2 2 99999999999999999999999\n"),
            "line 2: '99999999999999999999999' entries are beyond the limit of 2147483647"));
  EXPECT_TRUE(fails(real("2 2 2000000000\n1 1 1\n"),
                    "line 2: the size line promises 2000000000 entries, but only 6 bytes follow"));
  EXPECT_TRUE(fails(banner("array real general") + "200000000 200000000\n1\n",
                    "line 2: the size line promises 40000000000000000 entries"));
}

TEST(MatrixMarketErrors, WrongNumberOfEntries) {
  EXPECT_TRUE(fails(real("2 2 2\n1 1 1.00000\n"), "line 3: the file ends after 1 of 2 entries"));
  EXPECT_TRUE(fails(real("2 2 1\n1 1 1\n\n2 2 2\n"),
                    "line 5: the size line promises 1 entries, but there is more: '2 2 2'"));
}

TEST(MatrixMarketErrors, WrongNumberOfWords) {
  EXPECT_TRUE(fails(real("2 2 2\n1 1 1.000\n2 2"), "line 4: expected 'ROW COLUMN VALUE'"));
  EXPECT_TRUE(fails(real("2 2 1\n1 1 1 2\n"), "line 3: expected 'ROW COLUMN VALUE'"));
  EXPECT_TRUE(fails(banner("coordinate pattern general") + "2 2 1\n1 1 5\n",
                    "line 3: expected 'ROW COLUMN', as the banner says, but found '1 1 5'"));
  EXPECT_TRUE(
      fails(banner("array complex general") + "1 1\n1.25\n", "line 3: expected 'REAL IMAGINARY'"));
}

TEST(MatrixMarketErrors, Indices) {
  EXPECT_TRUE(fails(real("2 3 1\n3 1 1\n"), "line 3: row index '3' is out of the range 1 to 2"));
  EXPECT_TRUE(fails(real("2 3 1\n1 0 1\n"), "line 3: column index '0' is out of the range 1 to 3"));
  EXPECT_TRUE(fails(real("2 3 1\n4294967297 1 1\n"), "line 3: row index '4294967297' is out"));
  EXPECT_TRUE(fails(real("2 3 1\r\n\r\n1.5 1 1\r\n"), "line 4: '1.5' is not a row index"));
}

TEST(MatrixMarketErrors, Values) {
  for (const std::string word : {"x", "1.5x", "1e", "1.5D", "1e999", "12-5", "+-1", "0x10", "+"}) {
    EXPECT_TRUE(fails(real("1 1 1\n1 1 " + word), "line 3: '" + word + "' is not a number"));
  }
  EXPECT_TRUE(fails(real("1 1 1\n1 1 1,5"), "line 3: '1,5' is not a number; use a decimal point"));
  EXPECT_TRUE(fails(banner("coordinate integer general") + "1 1 1\n1 1 2.5\n",
                    "line 3: '2.5' is not an integer"));
  EXPECT_TRUE(fails(banner("coordinate real skew-symmetric") + "2 2 1\n2 2 1\n",
                    "line 3: a skew-symmetric matrix has only zeros on its diagonal"));
  EXPECT_TRUE(fails(banner("coordinate complex skew-symmetric") + "2 2 1\n2 2 0 1\n",
                    "line 3: a skew-symmetric matrix has only zeros on its diagonal"));
}

}  // namespace
