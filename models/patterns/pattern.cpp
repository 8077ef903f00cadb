#include "models/patterns/pattern.h"

#include "models/core/bytes.h"

#include <array>

namespace scoreline {
namespace {

struct RoleNames {
    const char* name;
    const char* words;
};

constexpr std::array<RoleNames, 4> roleTable = {{
    {"window", QT_TRANSLATE_NOOP("scoreline", "Rate window")},
    {"queue", QT_TRANSLATE_NOOP("scoreline", "Job queue")},
    {"expiry", QT_TRANSLATE_NOOP("scoreline", "Expiration index")},
    {"index", QT_TRANSLATE_NOOP("scoreline", "Time index")},
}};

template <typename T>
void fill(std::optional<T>& field, const std::optional<T>& fallback)
{
    if (!field) {
        field = fallback;
    }
}

} // namespace

QList<Role> allRoles()
{
    return {Role::Window, Role::Queue, Role::Expiry, Role::Index};
}

QString roleName(Role role)
{
    return roleTable.at(static_cast<std::size_t>(role)).name;
}

QString roleWords(Role role)
{
    return tr(roleTable.at(static_cast<std::size_t>(role)).words);
}

Result<Role> parseRole(const QString& name)
{
    for (const Role role : allRoles()) {
        if (name == roleName(role)) {
            return role;
        }
    }
    return fail(ErrorKind::BadInput, tr("\"%1\" is not a role.").arg(previewText(name.toUtf8())),
                tr("Use window, queue, expiry or index."));
}

void Pattern::fillFrom(const Pattern& other)
{
    fill(role, other.role);
    fill(unit, other.unit);
    fill(limit, other.limit);
    fill(window, other.window);
    fill(records, other.records);
    fill(maxMembers, other.maxMembers);
}

} // namespace scoreline
