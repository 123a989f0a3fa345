// The reader gives the right entries for every form, however the file was saved.
#include <gtest/gtest.h>

#include <cmath>
#include <complex>
#include <tuple>

#include "matrix_market/reader.hpp"

namespace {

using namespace std::complex_literals;
using Entries = std::vector<std::tuple<int, int, std::complex<double>>>;

matrix_market::Matrix parse(const std::string& text) { return matrix_market::parse(text, "a.mtx"); }

Entries entries(const std::string& text) {
  const matrix_market::Matrix matrix = parse(text);
  Entries result;
  for (std::size_t i = 0; i < matrix.row.size(); ++i) {
    const double imaginary = matrix.is_complex ? matrix.imaginary.at(i) : 0;
    result.emplace_back(matrix.row[i], matrix.column.at(i),
                        std::complex(matrix.real.at(i), imaginary));
  }
  return result;
}

std::string file(const std::string& form, const std::string& body) {
  return "%%MatrixMarket matrix " + form + "\n" + body;
}

double value(const std::string& word) {
  return parse(file("array real general", "1 1\n" + word)).real.at(0);
}

TEST(MatrixMarketForms, CoordinateKeepsOrderZerosAndDuplicates) {
  const std::string text =
      file("coordinate real general", "2 3 4\n2 3 1.5\n1 1 0\n2 3 -2\n1 2 4\n");
  EXPECT_EQ(parse(text).rows, 2);
  EXPECT_EQ(parse(text).columns, 3);
  EXPECT_FALSE(parse(text).is_complex);
  EXPECT_EQ(entries(text), (Entries{{1, 2, 1.5}, {0, 0, 0}, {1, 2, -2}, {0, 1, 4}}));
}

TEST(MatrixMarketForms, Fields) {
  EXPECT_EQ(entries(file("coordinate integer general", "2 2 1\n1 2 -5000000000")),
            (Entries{{0, 1, -5e9}}));
  EXPECT_EQ(entries(file("coordinate pattern general", "2 2 1\n1 2")), (Entries{{0, 1, 1}}));
  EXPECT_EQ(entries(file("coordinate complex general", "2 2 1\n1 2 3 -4")),
            (Entries{{0, 1, 3. - 4i}}));
}

TEST(MatrixMarketForms, CoordinateSymmetries) {
  const std::string body = "2 2 1\n2 1 3 4\n";
  EXPECT_EQ(entries(file("coordinate complex symmetric", body)),
            (Entries{{1, 0, 3. + 4i}, {0, 1, 3. + 4i}}));
  EXPECT_EQ(entries(file("coordinate complex skew-symmetric", body)),
            (Entries{{1, 0, 3. + 4i}, {0, 1, -3. - 4i}}));
  EXPECT_EQ(entries(file("coordinate complex hermitian", body)),
            (Entries{{1, 0, 3. + 4i}, {0, 1, 3. - 4i}}));
  EXPECT_EQ(entries(file("coordinate pattern symmetric", "2 2 2\n1 1\n1 2\n")),
            (Entries{{0, 0, 1}, {0, 1, 1}, {1, 0, 1}}));
}

TEST(MatrixMarketForms, ArraysGoByColumns) {
  EXPECT_EQ(entries(file("array real general", "2 3\n1\n2\n3\n4\n5\n6")),
            (Entries{{0, 0, 1}, {1, 0, 2}, {0, 1, 3}, {1, 1, 4}, {0, 2, 5}, {1, 2, 6}}));
  EXPECT_EQ(entries(file("array integer symmetric", "2 2\n1\n2\n3\n")),
            (Entries{{0, 0, 1}, {1, 0, 2}, {0, 1, 2}, {1, 1, 3}}));
  EXPECT_EQ(entries(file("array real skew-symmetric", "3 3\n1\n2\n3\n")),
            (Entries{{1, 0, 1}, {0, 1, -1}, {2, 0, 2}, {0, 2, -2}, {2, 1, 3}, {1, 2, -3}}));
  EXPECT_EQ(entries(file("array complex hermitian", "2 2\n1 0\n2 5\n3 0\n")),
            (Entries{{0, 0, 1}, {1, 0, 2. + 5i}, {0, 1, 2. - 5i}, {1, 1, 3}}));
}

TEST(MatrixMarketForms, NoEntries) {
  EXPECT_EQ(parse(file("coordinate real general", "3 4 0")).columns, 4);
  EXPECT_EQ(entries(file("coordinate real general", "3 4 0")), Entries{});
  EXPECT_EQ(entries(file("array real general", "0 5\n")), Entries{});
  EXPECT_EQ(entries(file("array real skew-symmetric", "1 1\n")), Entries{});
}

TEST(MatrixMarketForms, BothTrianglesOfASymmetricFileGetOneWarning) {
  EXPECT_TRUE(parse(file("coordinate pattern symmetric", "3 3 2\n1 2\n1 3\n")).warnings.empty());
  const auto matrix = parse(file("coordinate pattern symmetric", "3 3 3\n2 1\n1 2\n1 3\n"));
  EXPECT_EQ(matrix.row.size(), 6U);
  ASSERT_EQ(matrix.warnings.size(), 1U);
  EXPECT_TRUE(matrix.warnings[0].starts_with("a.mtx: line 4: entries lie on both sides"));
}

TEST(MatrixMarketForms, AComplexDiagonalOfAHermitianFileGetsOneWarning) {
  const std::string form = "coordinate complex hermitian";
  EXPECT_TRUE(parse(file(form, "2 2 2\n1 1 3 -0.0\n2 1 3 4\n")).warnings.empty());
  const auto matrix = parse(file(form, "2 2 4\n2 1 1 2\n1 1 3 4\n2 2 5 6\n1 2 1 -2\n"));
  EXPECT_EQ(matrix.imaginary, (std::vector<double>{2, -2, 4, 6, -2, 2}));
  ASSERT_EQ(matrix.warnings.size(), 2U);
  EXPECT_TRUE(matrix.warnings[0].starts_with(
      "a.mtx: line 4: a Hermitian matrix has a real diagonal, but '1 1 3 4' has an imaginary"));
  EXPECT_TRUE(matrix.warnings[1].starts_with("a.mtx: line 6: entries lie on both sides"));

  const auto array = parse(file("array complex hermitian", "2 2\n1 0\n2 5\n3 nan\n"));
  ASSERT_EQ(array.warnings.size(), 1U);
  EXPECT_TRUE(array.warnings[0].starts_with("a.mtx: line 5: a Hermitian matrix"));
}

TEST(MatrixMarketSpelling, LinesAndSpaces) {
  const std::string banner = "%%MatrixMarket matrix coordinate real general";
  for (const std::string& text : {
           banner + "\r\n2 2 2\r\n1 2 7\r\n2 1 8\r\n",
           banner + "\r2 2 2\r1 2 7\r2 1 8\r",
           banner + "\n2 2 2\n1 2 7\n2 1 8",
           banner + "\n2 2 2\n1 2 7\n2 1 8\n\x1A",
           banner + "\t\n\t2\t2\t2\n 1  2\t7 \n2\xC2\xA0 1 8\t\t\n",
           banner + "\n\n% a\n \n2 2 2 % b\n\n1 2 7%c\n # d\n2 1 8\n\n% e\n",
           banner + "\n2.0 2.0 2.0\n1.000e+00 2.000e+00 7\n+2 01 8\n",
           "\xEF\xBB\xBF" + banner + "\n2 2 2\n1 2 7\n2 1 8\n",
           "\n% title\n  " + banner + "\n2 2 2\n1 2 7\n2 1 8\n",
       }) {
    EXPECT_EQ(entries(text), (Entries{{0, 1, 7}, {1, 0, 8}})) << text;
  }
}

TEST(MatrixMarketSpelling, Utf16) {
  std::string little = "\xFF\xFE";
  std::string big = "\xFE\xFF";
  for (const char c : file("coordinate real general", "2 2 1\r\n1 2 7\r\n")) {
    little += {c, '\0'};
    big += {'\0', c};
  }
  EXPECT_EQ(entries(little), (Entries{{0, 1, 7}}));
  EXPECT_EQ(entries(big), (Entries{{0, 1, 7}}));
}

TEST(MatrixMarketSpelling, Banners) {
  for (const std::string banner : {
           "%%MATRIXMARKET MATRIX COORDINATE REAL SKEW-SYMMETRIC",
           "%MatrixMarket matrix coordinate real skew_symmetric",
           "%% Matrix Market\tmatrix  coordinate double Skew Symmetric ",
           "MatrixMarket coordinate real skewsymmetric",
           "%%MatrixMarket matrix coordinate real skew-symmetric (from run 5)",
       }) {
    EXPECT_EQ(entries(banner + "\n2 2 1\n2 1 7\n"), (Entries{{1, 0, 7}, {0, 1, -7}})) << banner;
  }
  EXPECT_EQ(entries(file("coordinate real", "2 2 1\n2 1 7\n")), (Entries{{1, 0, 7}}));
}

TEST(MatrixMarketSpelling, CommentThatNamesTheFormatIsNotTheBanner) {
  EXPECT_EQ(entries("% Matrix Market export\n" + file("array real general", "1 1\n7\n")),
            (Entries{{0, 0, 7}}));
}

TEST(MatrixMarketSpelling, Numbers) {
  for (const char* word : {"150", "+150.", "1.5E2", ".15e+3", "1.5D+02", "1.5d2", "1.5Q2",
                           "1.5+002", "15000.-2", "+1500D-1"}) {
    EXPECT_EQ(value(word), 150) << word;
  }
  EXPECT_EQ(value("-0.25-100"), -0.25e-100);
  EXPECT_EQ(value("4.9e-324"), 4.9e-324);
  EXPECT_EQ(value("1e-999"), 0);
  EXPECT_EQ(value("-Inf"), -HUGE_VAL);
  EXPECT_TRUE(std::isnan(value("NaN")));
}

}  // namespace
