#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sql/syntax/refusal.h"

// Expressions and queries as they were written. Trees are plain values: a parser or any other code may build them.
namespace firn::sql {

// A name keeps its spelling, which results show. Quoted or not, two names are the same if their AsciiLower is.
struct Identifier {
  std::string text;
  Position at;
};

// Of a table, view or database, with its qualifiers first. In lower case.
struct Name {
  std::vector<std::string> parts;
  Position at;
};

// Both notations, such as map(varchar, row(a int)) and map<string, struct<a:int>>, give one shape.
struct TypeName {
  // In lower case. "row" also for struct and "double" for double precision; other synonyms stay as written. Those of
  // several words are "time with time zone", "timestamp with time zone", "interval year to month" and
  // "interval day to second".
  std::string name;
  std::vector<int64_t> numbers;     // A length, or a precision and perhaps a scale.
  std::vector<TypeName> arguments;  // An element; a key and a value; or a row's fields.
  std::string field;                // Its name as a row's field, as spelled. Empty if it has none.
  Position at;
};

struct CallClauses;
struct Query;

// What other spellings become:
//   a || b                            concat(a, b)
//   SUBSTRING(a FROM b FOR c)         substr(a, b, c)
//   POSITION(a IN b)                  strpos(b, a)
//   TRIM(LEADING a FROM b)            ltrim(b, a); likewise rtrim and trim
//   NORMALIZE(a, NFC)                 normalize(a, 'NFC')
//   LISTAGG(a, 'b') WITHIN GROUP (..) listagg(a, 'b' ORDER BY ..), always with two arguments
//   count(*)                          count()
//   NOT IN, NOT LIKE, NOT BETWEEN, IS NOT NULL, IS NOT DISTINCT FROM: kNot of the plain form
struct Expr {
  enum class Kind {
    kNull,
    kBoolean,       // text: "true" or "false".
    kInteger,       // text: decimal digits, perhaps after "-". Fits 64 bits.
    kDecimal,       // text: digits with one point, perhaps after "-", such as "1.50", "1." and ".5".
    kDouble,        // text: a number with an exponent, perhaps after "-".
    kString,        // text: the value, in valid UTF-8.
    kBinary,        // text: the bytes.
    kTypedLiteral,  // type 'text', such as DATE '2025-01-01' and DECIMAL '1.5'. The type has only a name.
    kInterval,      // text: the quoted part. names: the unit, or the first and last, in lower case. See `negative`.
    kParameter,     // A "?". See `number`.
    kIdentifier,    // text: as spelled.
    kField,         // children[0].text, where text is as spelled. So t.c is the field c of the identifier t.
    kSubscript,     // children[0][children[1]]
    kNegate,
    kUnaryPlus,
    kArithmetic,  // text: + - * / %
    kComparison,  // text: = <> < <= > >=
    kIsDistinct,
    kIsNull,
    kNot,
    kAnd,  // Two or more children.
    kOr,   // Two or more children.
    kBetween,
    kInList,      // children: the value, then the list.
    kLike,        // children: the value, the pattern, and perhaps the escape.
    kCase,        // children: condition, result, condition, result... and the ELSE, which is kNull if left out.
    kSimpleCase,  // The same after the operand.
    kIf,          // Three children; the last is kNull if left out.
    kCoalesce,    // Two or more children.
    kNullIf,
    kTry,
    kCast,     // Of children[0] to type.
    kTryCast,  // Likewise.
    kArray,
    kRow,
    kLambda,      // names: the parameters, as spelled. children[0]: the body.
    kCall,        // text: the function, in lower case. children: the arguments. See `clauses`.
    kExtract,     // text: the field, in lower case.
    kAtTimeZone,  // children: the value and the zone.
    kCurrent,     // text: "current_date", "localtimestamp", "current_user" and so on. number: the precision, or -1.
    kGrouping,    // children: the columns.
    kSubquery,    // (query)
    kExists,      // EXISTS (query)
    kInSubquery,  // children[0] IN (query)
    kAny,         // children[0] text ANY (query), with text as for kComparison.
    kAll,         // Likewise.
  };

  Kind kind = Kind::kNull;
  Position at;  // Of its operator if it has one, as in Trino's messages. Otherwise of its start.
  std::string text;
  std::vector<Expr> children;
  std::vector<std::string> names;
  int number = 0;         // Of a parameter: which one, counting from 0 in the order of the text.
  bool negative = false;  // INTERVAL - '1' DAY
  std::shared_ptr<const TypeName> type;
  std::shared_ptr<const CallClauses> clauses;  // Null for a call that has none of them.
  std::shared_ptr<const Query> query;
};

struct SortKey {
  Expr value;
  bool descending = false;
  bool nulls_first = false;
};

struct FrameBound {
  enum class Kind { kUnboundedPreceding, kPreceding, kCurrentRow, kFollowing, kUnboundedFollowing };
  Kind kind = Kind::kCurrentRow;
  std::optional<Expr> offset;  // For kPreceding and kFollowing.
};

struct Frame {
  enum class Unit { kRows, kRange, kGroups };
  Unit unit = Unit::kRange;
  FrameBound start;
  FrameBound end;
  Position at;
};

struct Window {
  std::optional<Identifier> base;  // The named window that it is, or extends.
  std::vector<Expr> partition_by;
  std::vector<SortKey> order_by;
  std::optional<Frame> frame;
  Position at;
};

struct CallClauses {
  enum class Nulls { kUnspecified, kIgnore, kRespect };
  bool distinct = false;
  std::vector<SortKey> order_by;
  std::optional<Expr> filter;
  Nulls nulls = Nulls::kUnspecified;
  std::optional<Window> over;
};

struct TimeTravel {
  enum class Kind { kTimestamp, kVersion };
  Kind kind = Kind::kVersion;
  Expr value;
};

// Something in a FROM clause.
struct Source {
  enum class Kind {
    kTable,     // name, travel
    kSubquery,  // query
    kLateral,   // query
    kUnnest,    // arguments, with_ordinality
    kJoin,      // join, two inputs, and either `on` or `using_columns` unless it is kCross. Also for a comma.
    kNested,    // One input, which this gives an alias.
    kSample,    // One input. arguments[0] is the percentage.
  };
  enum class Join { kCross, kInner, kLeft, kRight, kFull };

  Kind kind = Kind::kTable;
  Position at;
  Name name;
  std::optional<TimeTravel> travel;
  std::shared_ptr<const Query> query;
  std::vector<Expr> arguments;
  bool with_ordinality = false;
  Join join = Join::kCross;
  std::vector<Source> inputs;
  std::optional<Expr> on;
  std::vector<Identifier> using_columns;
  std::optional<Identifier> alias;
  std::vector<Identifier> column_aliases;
};

struct SelectItem {
  std::optional<Expr> value;        // Absent in a bare *.
  bool star = false;                // *, t.* or (a row).*
  std::vector<Identifier> aliases;  // At most one, unless it is a star.
  Position at;
};

struct GroupingElement {
  enum class Kind { kSimple, kRollup, kCube, kSets };
  Kind kind = Kind::kSimple;
  std::vector<std::vector<Expr>> sets;  // What stands between its commas. kSimple has one.
  Position at;
};

struct NamedWindow {
  Identifier name;
  Window window;
};

struct Select {
  bool distinct = false;
  std::vector<SelectItem> items;
  std::optional<Source> from;
  std::optional<Expr> where;
  bool distinct_groups = false;  // GROUP BY DISTINCT
  std::vector<GroupingElement> group_by;
  std::optional<Expr> having;
  std::vector<NamedWindow> windows;
};

struct NamedQuery {
  Identifier name;
  std::vector<Identifier> columns;
  std::shared_ptr<const Query> query;
};

struct Query {
  enum class Kind {
    kSelect,     // select. TABLE t is SELECT * FROM t.
    kValues,     // rows. A row of several columns is a kRow.
    kNested,     // One operand, which stood in brackets.
    kUnion,      // Two or more operands, and `all`.
    kIntersect,  // Likewise.
    kExcept,     // Likewise, from left to right.
  };

  Kind kind = Kind::kSelect;
  Position at;
  bool recursive = false;
  std::vector<NamedQuery> with;
  std::shared_ptr<const Select> select;
  std::vector<Expr> rows;
  std::vector<Query> operands;
  bool all = false;
  std::vector<SortKey> order_by;
  std::optional<Expr> offset;  // A kInteger or a kParameter.
  std::optional<Expr> limit;   // Likewise.
  bool with_ties = false;
};

// Its children, and the expressions in a call's clauses. Does not enter a subquery.
void ForEachOperand(const Expr& expr, const std::function<void(const Expr&)>& visit);

// Whether it, or an operand at any depth, passes the test. Does not enter a subquery.
bool Contains(const Expr& expr, const std::function<bool(const Expr&)>& test);

// The parts of a.b.c in lower case. Empty if the expression is anything but such a chain.
std::vector<std::string> PathOf(const Expr& expr);

}  // namespace firn::sql
