#include "fuzz/corpus.h"
#include "fuzz/sql.h"
#include "platform/base/text.h"
#include "sql/syntax/lexer.h"
#include "support/helpers.h"

namespace firn::sql {
namespace {

constexpr std::string_view kStatements = R"(
SELECT DISTINCT t.*, -a * 1.5 + 2e0 x FROM t WHERE a IN (1, ?) AND b LIKE 'a%' OR NOT d < 3 ORDER BY x DESC, 1
SELECT b, sum(e) FILTER (WHERE g), grouping(b) FROM v GROUP BY a + 1, ROLLUP (b, (f, g)) HAVING count(*) > 1
SELECT rank() OVER w, sum(a) OVER (w RANGE BETWEEN 1 PRECEDING AND CURRENT ROW) FROM t WINDOW w AS (ORDER BY e)
SELECT * FROM t x FULL JOIN v y USING (a) LEFT JOIN LATERAL (SELECT a z) u ON z = x.e, UNNEST(ARRAY[a]) n(k)
WITH RECURSIVE r(n) AS (VALUES 1 UNION ALL SELECT n + 1 FROM r WHERE n < 3) TABLE r EXCEPT SELECT a FROM t LIMIT 1
SELECT (SELECT max(a) FROM v WHERE b = t.b), EXISTS (TABLE v) FROM t WHERE a > ALL (VALUES 1) OR a IN (SELECT 2)
SELECT a FROM t FOR VERSION AS OF 1 TABLESAMPLE SYSTEM (5) ORDER BY b OFFSET 1 FETCH FIRST 2 ROWS WITH TIES
SELECT 1 FROM t WHERE date(c) BETWEEN DATE '2025-01-01' AND f AND year(f) <> 2025 AND e IS DISTINCT FROM 0.5
SELECT CASE a WHEN 1 THEN U&'\0041' END, CAST(ROW(a, X'00') AS ROW(p int, q varbinary)).*, trim(b) FROM t
SELECT transform(ARRAY[a], x -> x + 1)[1], c AT TIME ZONE 'UTC' - INTERVAL '1' DAY, try(if(g, 1)) FROM t
MERGE INTO t USING v s ON t.a = s.a WHEN MATCHED THEN UPDATE SET b = '' WHEN NOT MATCHED THEN INSERT VALUES (1)
CREATE TABLE `d`.u (a struct<x: array<int>> COMMENT 'it\'s') PARTITIONED BY (bucket(4, a)) TBLPROPERTIES ('k' = 'v')
EXPLAIN (TYPE IO) CREATE TABLE u (x) WITH (partitioning = ARRAY['x']) AS (SELECT 1) WITH NO DATA
ALTER TABLE t CHANGE COLUMN a b decimal(9, 2) AFTER c
PREPARE p FROM INSERT INTO t (a) VALUES (?)
SHOW TABLES IN d 'a*';
)";

std::vector<std::string_view> Statements() { return Split(Trim(kStatements), '\n'); }

std::vector<std::string> WordsOf(std::string_view text) {
  std::vector<std::string> words;
  for (const Token& token : Tokenize(text)) words.emplace_back(text.substr(token.begin, token.end - token.begin));
  return words;
}

// Mostly moves whole tokens about, since few changed bytes get past the parser.
void Mutate(std::vector<std::string>& words, testing::Dice& dice) {
  const std::vector<std::string> donor = WordsOf(dice.Pick(Statements()));
  const size_t from = dice.Below(donor.size());
  const size_t at = dice.Below(words.size());
  std::string& word = words[at];
  switch (dice.Below(6)) {
    case 0:
      word.clear();
      break;
    case 1:
      word = donor[from];
      break;
    case 2:
      for (size_t i = from; i < std::min(donor.size(), from + 1 + dice.Below(8)); ++i) word += " " + donor[i];
      break;
    case 3:
      word.insert(dice.Below(word.size() + 1), 1, static_cast<char>(dice.Below(256)));
      break;
    default:
      for (size_t i = at; i < words.size(); ++i) {
        if (words[i].size() != 1 || std::isalnum(static_cast<unsigned char>(words[i][0])) == 0) continue;
        words[i] = dice.Pick<std::string>({"a", "b", "c", "d", "e", "f", "g", "NULL", "0", "-9223372036854775808", "''",
                                           "0.001", "1e300", "count(*)", "(a, b)", "(SELECT a)", "rank() OVER ()"});
        break;
      }
  }
}

TEST(FuzzSql, MutatedStatementsAreTranslatedOrRefused) {
  testing::Dice dice(
      static_cast<uint64_t>(GTEST_FLAG_GET(shuffle) ? ::testing::UnitTest::GetInstance()->random_seed() : 0));
  constexpr int kRounds = 500;
  for (const std::string_view valid : Statements()) {
    ASSERT_TRUE(fuzz::Sql(valid)) << valid;
    fuzz::AddToCorpus("Sql", valid);
    int accepted = 0;
    for (int round = 0; round < kRounds; ++round) {
      std::vector<std::string> words = WordsOf(valid);
      for (size_t left = 1 + dice.Below(3); left > 0; --left) Mutate(words, dice);
      const std::string text = Join(words, " ");
      ASSERT_NO_THROW(accepted += fuzz::Sql(text) ? 1 : 0) << text;
    }
    EXPECT_GT(accepted, 0) << valid;
    EXPECT_LT(accepted, kRounds) << valid;
  }
}

}  // namespace
}  // namespace firn::sql
