/// Collapsed stacks, weighed in whole microseconds, or in whole counts.
#include "formats/writers.hpp"

namespace impact {
namespace {

/// The format has no escapes.
std::string frameOf(std::string name) {
  for (char& letter : name) {
    if (letter == ';') letter = ',';
    if (letter == '\n' || letter == '\r') letter = ' ';
  }
  return name;
}

}  // namespace

Work writeCollapsed(const Profile& profile, std::span<const CollapsedNode> nodes, std::string& out) {
  const Time unit = profile.conditions.perCount > 0 ? profile.conditions.perCount : kMicrosecond;
  std::vector<NameId> stack;
  Time reached = 0;
  std::int64_t written = 0;
  for (std::uint32_t leaf = 1; leaf < nodes.size(); ++leaf) {
    // Rounding the running sum keeps the total right.
    const std::int64_t weight = (((reached += nodes[leaf].self) + (unit / 2)) / unit) - written;
    if (weight == 0) continue;
    written += weight;
    for (std::uint32_t node = leaf; node != 0; node = nodes[node].parent) stack.push_back(nodes[node].name);
    for (; !stack.empty(); stack.pop_back())
      out += frameOf(profile.text(stack.back())) + (stack.size() > 1 ? ';' : ' ');
    out += std::to_string(weight) + '\n';
    co_yield {};
  }
}

}  // namespace impact
