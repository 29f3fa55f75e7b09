#include "sql/syntax/tree.h"

#include <algorithm>

#include "platform/base/text.h"

namespace firn::sql {

void ForEachOperand(const Expr& expr, const std::function<void(const Expr&)>& visit) {
  for (const Expr& child : expr.children) visit(child);
  if (!expr.clauses) return;
  for (const SortKey& key : expr.clauses->order_by) visit(key.value);
  if (expr.clauses->filter) visit(*expr.clauses->filter);
  if (!expr.clauses->over) return;
  const Window& window = *expr.clauses->over;
  for (const Expr& key : window.partition_by) visit(key);
  for (const SortKey& key : window.order_by) visit(key.value);
  if (!window.frame) return;
  if (window.frame->start.offset) visit(*window.frame->start.offset);
  if (window.frame->end.offset) visit(*window.frame->end.offset);
}

bool Contains(const Expr& expr, const std::function<bool(const Expr&)>& test) {
  bool found = test(expr);
  ForEachOperand(expr, [&](const Expr& operand) { found = found || Contains(operand, test); });
  return found;
}

std::vector<std::string> PathOf(const Expr& expr) {
  std::vector<std::string> path;
  const Expr* part = &expr;
  for (; part->kind == Expr::Kind::kField; part = &part->children.front()) path.push_back(AsciiLower(part->text));
  if (part->kind != Expr::Kind::kIdentifier) return {};
  path.push_back(AsciiLower(part->text));
  std::ranges::reverse(path);
  return path;
}

}  // namespace firn::sql
