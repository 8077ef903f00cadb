#include "models/keys/console/command_spelling.h"

#include "models/server/redis/command_table.h"

#include <algorithm>
#include <tuple>

namespace scoreline::inline keys {
namespace {

bool differsByOneTypo(QByteArrayView typed, QByteArrayView known)
{
    while (!typed.isEmpty() && !known.isEmpty() && typed.front() == known.front()) {
        typed = typed.sliced(1);
        known = known.sliced(1);
    }
    while (!typed.isEmpty() && !known.isEmpty() && typed.back() == known.back()) {
        typed.chop(1);
        known.chop(1);
    }
    return (typed.size() <= 1 && known.size() <= 1) ||
           (typed.size() == 2 && known.size() == 2 && typed[0] == known[1] && typed[1] == known[0]);
}

} // namespace

std::optional<QByteArray> commandMeantBy(const QByteArray& name)
{
    if (commandTable().contains(name)) {
        return std::nullopt;
    }
    QList<QByteArray> near = commandTable().keys();
    near.removeIf([&](const QByteArray& known) { return !differsByOneTypo(name, known); });
    // The first letter is seldom the wrong one, and sorted sets are what the console is used for.
    const auto rank = [&](const QByteArray& known) {
        return std::tuple(!name.startsWith(known.front()), !known.startsWith('Z'), known);
    };
    const auto best = std::ranges::min_element(near, {}, rank);
    return best == near.end() ? std::nullopt : std::optional(*best);
}

} // namespace scoreline::inline keys
