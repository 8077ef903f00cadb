#pragma once

// What nearly every file uses.

#include <QStringList>

#include <chrono>
#include <functional>

namespace scoreline::inline base {

using namespace std::chrono_literals;

/// Translates user-facing text outside a QObject.
QString tr(const char* text);

/// The result of `function` for each item, in order. `function` may be a pointer to a member.
template <typename List, typename Items, typename Function>
List mappedTo(const Items& items, Function function)
{
    List results;
    if constexpr (requires { results.reserve(0); }) {
        results.reserve(std::ssize(items));
    }
    for (const auto& item : items) {
        results.append(std::invoke(function, item));
    }
    return results;
}

template <typename Items, typename Function>
auto mapped(const Items& items, Function function)
{
    using Value = std::decay_t<std::invoke_result_t<Function, decltype(*items.begin())>>;
    return mappedTo<QList<Value>>(items, std::move(function));
}

} // namespace scoreline::inline base
